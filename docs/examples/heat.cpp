// A third physics: heat diffuses in a cube whose walls stay at zero, u_t = laplacian(u).
// A half sine along each axis keeps its shape and fades as exp(-3 k^2 t), which checks the result.
// Usage: heat [CELLS_PER_SIDE]
#include <cmath>
#include <string>

#include "core/field.hpp"
#include "core/log.hpp"
#include "core/roofline/roofline.hpp"
#include "core/runtime.hpp"
#include "core/timetable.hpp"
#include "io/hdf5/file.hpp"

namespace tutorial {
using namespace lilliput;  // at file scope, its maths functions would clash with CUDA's

constexpr float dt = 0.125F;  // cells are one unit wide; the step is stable up to 1/6
constexpr int steps = 100;

/// The walls lie in the halo, at -1 and at n.
LILLIPUT_INLINE double half_sine(int i, int n) { return std::sin(pi * (i + 1) / (n + 1)); }

void set_half_sines(const Exec& exec, const CellBox& part, int n, const Field& u) {
  for_each_cell(
      exec, "heat::start", part, KOKKOS_LAMBDA(int x, int y, int z) {
        u(x - part.low[0], y - part.low[1], z - part.low[2]) =
            static_cast<float>(half_sine(x, n) * half_sine(y, n) * half_sine(z, n));
      });
}

void diffuse(const Exec& exec, const CellBox& box, const Field& u, const Field& next) {
  for_each_cell(
      exec, "heat::diffuse", box, KOKKOS_LAMBDA(int x, int y, int z) {
        const float neighbours = u(x - 1, y, z) + u(x + 1, y, z) + u(x, y - 1, z) + u(x, y + 1, z) +
                                 u(x, y, z - 1) + u(x, y, z + 1);
        next(x, y, z) = u(x, y, z) + dt * (neighbours - 6 * u(x, y, z));
      });
}

/// Gives the whole cube on the first rank, and the seconds that the steps took.
std::pair<std::vector<float>, double> solve(const Group& ranks, int n) {
  const Exec exec;
  const Decomposition cuts = Decomposition::choose({{{n}, {n}, {n}}}, ranks.count()).value();
  const CellBox part = cuts.part(ranks.index());
  Field u(exec, "heat::u", part, 1);
  Field next(exec, "heat::next", part, 1);
  HaloExchange halos(ranks, cuts, u.halo_shape());
  set_half_sines(exec, part, n, u);
  halos.start(exec, {u.first()});
  halos.finish(exec, {u.first()});
  exec.fence();

  const Stopwatch clock;
  for (int step = 0; step < steps; ++step) {
    for (const CellBox& slab : halos.rim()) diffuse(exec, slab, u, next);
    halos.start(exec, {next.first()});
    diffuse(exec, halos.interior(), u, next);  // while the rim travels
    halos.finish(exec, {next.first()});
    std::swap(u, next);
  }
  exec.fence();
  const double seconds = clock.seconds();
  return {collect(exec, ranks, cuts, u), seconds};
}

int run(int argc, char** argv) {
  const Runtime runtime;
  start_back_end();
  const int n = argc > 1 ? std::stoi(argv[1]) : 41;
  const Group ranks = Group::world();
  const auto [heat, seconds] = solve(ranks, n);
  if (!ranks.is_first()) return 0;

  const auto side = static_cast<std::size_t>(n);
  io::hdf5::Writer file("heat.h5");
  file.write("/heat", {side, side, side}, heat.data());
  file.close();

  const double k = pi / (n + 1);
  const double exact = std::pow(half_sine(n / 2, n), 3) * std::exp(-3 * k * k * steps * dt);
  const double centre = heat[(side * side + side + 1) * (side / 2)];
  log_info("the centre holds {:.5f}; the exact value is {:.5f}", centre, exact);

  if (argc > 1) {  // one read and one write of 4 bytes, and 9 operations, at each point
    const KernelTiming timing{"heat", "point", std::pow(n, 3) * steps / seconds / ranks.count(), 8,
                              9};
    log_info("{:.3g} Gpoints/s a rank: {:.0f}% of the roofline", timing.items_per_second / 1e9,
             100 * timing.share_of(measure_ceilings()));
  }
  return std::abs(centre / exact - 1) < 1e-3 ? 0 : 1;
}

}  // namespace tutorial

int main(int argc, char** argv) { return tutorial::run(argc, argv); }
