#include "physics/md/descent.hpp"

#include <catch2/catch.hpp>
#include <cmath>

#include "physics/md/ramps.hpp"
#include "physics/md/restrictions.hpp"

namespace lilliput::md {
namespace {

TEST_CASE("L-BFGS finds the bottom of a narrow valley", "[md][minimise]") {
  const Point stiffness{1000, 30, 1};
  const auto force_at = [&](const Vectors& at) {
    const Vector x = vector_of(at.points()[0]);
    return Vectors(std::vector{point_of(-times(vector_of(stiffness), x))});
  };
  Curvature curvature;
  Vectors x(std::vector<Point>{{1, 1, 1}});
  for (int cycle = 0; cycle < 40; ++cycle) {  // steepest descent would take ten thousand
    Vectors drop = force_at(x);
    const Vectors move = curvature.step(drop);
    add_scaled(x, 1, move);
    add_scaled(drop, -1, force_at(x));
    curvature.learn(move, drop);
  }
  CHECK(longest(x) < 1e-8);
}

TEST_CASE("A rigid triangle keeps its sides, and feels no stretching", "[md][minimise]") {
  const std::vector<Constraint> sides{{{0, 1}, 3}, {{0, 2}, 4}, {{1, 2}, 5}};
  const Restrictions restrictions(sides, 3);
  Vectors positions({{0.2, 0, 0}, {3, 0.3, 0}, {0, 3.7, 0.1}});
  restrictions.satisfy(positions);
  const std::vector<Point> x = positions.points();
  for (const auto& [atoms, length] : sides) {
    const Point& a = x[atoms[0]];
    const Point& b = x[atoms[1]];
    CHECK(std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]) == Approx(length).epsilon(1e-7));
  }

  Vectors forces({{-3, -4, 1}, {3, 0, 1}, {0, 4, 1}});
  restrictions.project(Vectors({{0, 0, 0}, {3, 0, 0}, {0, 4, 0}}), forces);
  add_scaled(forces, -1, Vectors(std::vector<Point>(3, {0, 0, 1})));
  CHECK(longest(forces) < 1e-3);
}

TEST_CASE("Ramps hold only over their own steps", "[md][ramps]") {
  constexpr auto weight = Ramp::Quantity::restraint_weight;
  const auto at = [](const std::vector<Ramp>& ramps, long step) {
    return ramped(ramps, weight, step, -1);
  };
  const Ramp line{weight, 1, 10, 10, 100};
  CHECK(at({line}, 0) == -1);
  CHECK(at({line}, 4) == Approx(40));
  CHECK(at({line}, 10) == 100);
  CHECK(at({line}, 11) == -1);
  CHECK(at({{weight, 1, 10, 10, 100, 4}}, 8) == Approx(50));
  CHECK(at({{weight, 1, 10, 10, 100, 4, true}}, 8) == Approx(std::sqrt(1000)));
  CHECK(at({line, {weight, 5, 0, 7, 9}}, 6) == 7);
  CHECK(ramped({line}, Ramp::Quantity::coupling_time, 4, -1) == -1);
}

}  // namespace
}  // namespace lilliput::md
