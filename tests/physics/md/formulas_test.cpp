#include <catch2/catch.hpp>
#include <cmath>
#include <random>

#include "physics/md/bonded/angles.hpp"
#include "physics/md/motion/noise.hpp"
#include "physics/md/pairs/terms.hpp"
#include "tests/physics/md/samples.hpp"

namespace lilliput::md::test {
namespace {

TEST_CASE("The arc tangent agrees with the library's all the way round", "[md][formulas]") {
  for (int step = -500; step <= 500; ++step) {
    const double angle = 0.00628 * step;
    const double y = 3 * std::sin(angle);
    const double x = 3 * std::cos(angle);
    REQUIRE(arc_tangent<double>(y, x) == Approx(angle).epsilon(0).margin(2e-15));
    REQUIRE(arc_tangent<float>(float(y), float(x)) == Approx(angle).epsilon(0).margin(5e-7));
  }
}

TEST_CASE("The noise is Box and Muller's", "[md][formulas]") {
  std::mt19937 random(5);  // NOLINT(cert-msc51-cpp)
  for (int draw = 0; draw < 500; ++draw) {
    const int first = draw == 0 ? INT32_MIN : draw == 1 ? INT32_MAX : static_cast<int>(random());
    const auto second = static_cast<int>(random());
    const double radius = std::sqrt(-2 * std::log(((first >> 9) + 0.5) * 0x1p-23 + 0.5));
    const double angle = 2 * pi * second * 0x1p-32;
    float x = 0;
    float y = 0;
    normal_pair(first, second, x, y);
    REQUIRE(x == Approx(radius * std::cos(angle)).margin(1e-5));
    REQUIRE(y == Approx(radius * std::sin(angle)).margin(1e-5));
  }
}

/// The root mean square error of the force between unit charges, spread as the pairs of a liquid
/// are: evenly through the volume from 1.5 A to the cutoff.
template <class Force>
double force_error(double cutoff, double beta, const Force& force_over_r) {
  constexpr int count = 20000;
  double squares = 0;
  for (int i = 0; i < count; ++i) {
    const double volume = 3.375 + (std::pow(cutoff, 3) - 3.375) * (i + 0.5) / count;
    const auto r2 = static_cast<float>(std::pow(volume, 2.0 / 3));
    squares += std::pow(force_over_r(r2) - screened_force<double>(r2, beta), 2) * r2;
  }
  return std::sqrt(squares / count);
}

TEST_CASE("The tables beat erfc and exp, and the polynomial comes near", "[md][table][long]") {
  const auto [cutoff, beta] = GENERATE(table<float, float>({{8, 0.34864F}, {12, 0.22664F}}));
  ForceSettings settings;
  settings.cutoff = cutoff;
  settings.direct_space = DirectSpace::table;
  const PairTables<float> tables(water(1, false).system, settings, beta);
  PairModel<float> model = tables.model;
  model.force_table = tables.force_table.data();
  model.short_tables = tables.short_tables.data();
  model.energy_table = tables.energy_table.data();

  const double closed =
      force_error(cutoff, beta, [b = beta](float r2) { return screened_force(r2, b); });
  const double polynomial = force_error(cutoff, beta, [&](float r2) {
    return screened_coulomb<Screening::polynomial, false, int>(model, r2, rsqrt(r2), false).force;
  });
  const double table = force_error(cutoff, beta, [&](float r2) {
    return screened_coulomb<Screening::table, false, int>(model, r2, rsqrt(r2), false).force;
  });
  const double short_table = force_error(cutoff, beta, [&](float r2) {
    return screened_coulomb<Screening::short_table, false, int>(model, r2, 0.0F, false).force;
  });
  const double octaves = force_error(cutoff, beta, [&](float r2) {
    return short_spline<int>(model.short_tables->for_8_lanes, model.short_start, r2);
  });
  CAPTURE(cutoff, closed, polynomial, table, short_table, octaves);
  CHECK(octaves < closed);
  CHECK(short_table < closed);
  CHECK(polynomial < 4 * closed);
  CHECK(table < closed / 2);
}

}  // namespace
}  // namespace lilliput::md::test
