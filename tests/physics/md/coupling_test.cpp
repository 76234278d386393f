#include "physics/md/motion/coupling.hpp"

#include <catch2/catch.hpp>
#include <cmath>

#include "physics/md/bonded/wells.hpp"
#include "physics/md/replica_exchange.hpp"

namespace lilliput::md {
namespace {

TEST_CASE("Bussi's thermostat gives the kinetic energy its gamma distribution",
          "[md][thermostat]") {
  const double freedom = GENERATE(2, 30);
  const Coupling coupling{{Thermostat::bussi}, {}, 0.002, freedom, 1};
  const Targets targets{300, 0.002};
  double sums[tally::count] = {};
  double& kinetic = sums[tally::kinetic];
  kinetic = 1;
  constexpr int steps = 20000;
  double mean = 0;
  double mean_square = 0;
  for (int step = 0; step < steps; ++step) {
    kinetic *= std::pow(coupling.velocity_scale(sums, targets, step), 2);
    mean += kinetic / steps;
    mean_square += kinetic * kinetic / steps;
  }
  const double thermal = 0.0019872 * 300;
  CHECK(mean == Approx(freedom / 2 * thermal).epsilon(0.03));
  CHECK(mean_square - mean * mean == Approx(freedom / 2 * thermal * thermal).epsilon(0.08));
}

TEST_CASE("Replicas trade temperatures as often as Metropolis's rule says", "[md][exchange]") {
  // The colder replica lies 5 kcal/mol lower, of which 1 is in P V.
  const std::vector<ReplicaState> states{{-96, 1, 0}, {-100, 0, 0}, {-1000, 0, 0}};
  double trades = 0;
  constexpr int tries = 4000;
  for (long number = 1; number < 2 * tries; number += 2) {
    Ladder ladder{{330, 300, 360}, {0, 0, 0}};
    ladder.exchange(states, 1, number);
    trades += ladder.trades[0];
  }
  CHECK(trades / tries == Approx(std::exp(-5 * (1 / 300.0 - 1 / 330.0) / 0.0019872)).margin(0.025));

  Ladder ladder{{330, 300, 360}, {0, 0, 0}};
  ladder.exchange(states, 1, 2);
  CHECK(ladder.targets == std::vector<double>{360, 300, 330});
}

TEST_CASE("Restrained coordinates have the gradients of finite differences", "[md][restraints]") {
  const auto coordinate = GENERATE(&distance_between, &angle_between, &torsion_between);
  Vector points[4] = {{1, 0.2, -0.3}, {0, 0, 0.1}, {0.1, -0.2, 1.5}, {-0.4, 1.1, 2}};
  const InternalCoordinate found = coordinate(points);
  const Vector nudge{3e-6, -5e-6, 7e-6};
  for (int i = 0; i < 4; ++i) {
    points[i] += nudge;
    const double above = coordinate(points).value;
    points[i] -= nudge * 2;
    const double below = coordinate(points).value;
    points[i] += nudge;
    CHECK(dot(found.gradient[i], nudge) == Approx((above - below) / 2).margin(1e-13));
  }
}

TEST_CASE("A well is flat, then parabolic, then linear", "[md][restraints]") {
  const Well well{1, 2, 3, 5, 10, 20};
  const auto [r, energy, slope] = GENERATE(table<double, double, double>(
      {{0, 30, -20}, {1.5, 2.5, -10}, {2.5, 0, 0}, {4, 20, 40}, {6, 160, 80}}));
  CHECK(well_term(well, r).energy == energy);
  CHECK(well_term(well, r).slope == slope);
}

}  // namespace
}  // namespace lilliput::md
