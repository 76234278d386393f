#include <cmath>

#include "io/amber/restart.hpp"
#include "tests/fuzz/harness.hpp"

void lilliput::fuzz::parse(std::string_view input) {
  constexpr std::size_t atoms = 3;
  const io::amber::Restart restart = io::amber::read_restart(as_file(input, "inpcrd"), atoms);
  require(restart.positions.size() == atoms && std::isfinite(restart.time));
  require(restart.velocities.empty() || restart.velocities.size() == atoms);
  for (const auto* points : {&restart.positions, &restart.velocities}) {
    for (const md::Point& point : *points) {
      for (const double component : point) require(std::isfinite(component));
    }
  }
}
