#include <catch2/catch.hpp>
#include <cmath>

#include "physics/md/cmap_spline.hpp"
#include "physics/md/spline_table.hpp"
#include "physics/md/units.hpp"
#include "tests/physics/md/samples.hpp"

namespace lilliput::md {
namespace {

TEST_CASE("A correction map follows a smooth surface between its points", "[md][cmap]") {
  constexpr int side = 24;
  const auto surface = [](double i, double j) {
    const double phi = 2 * pi * i / side - pi;
    const double psi = 2 * pi * j / side - pi;
    return std::sin(phi) * std::cos(2 * psi + 1) + std::cos(phi - psi);
  };
  CmapGrid grid{side, {}};
  for (int i = 0; i < side; ++i) {
    for (int j = 0; j < side; ++j) grid.energies.push_back(surface(i, j));
  }
  const std::vector<double> c = cmap_coefficients(grid);
  const auto [i, j] = GENERATE(table<int, int>({{0, 0}, {23, 23}, {5, 17}}));
  const auto [t, u] = GENERATE(table<double, double>({{0, 0}, {1, 1}, {0.3, 0.6}}));
  double energy = 0;
  for (int k = 0; k < 16; ++k)
    energy += c[(i * side + j) * 16 + k] * std::pow(t, k / 4) * std::pow(u, k % 4);
  // A cubic spline is off by at most 5 h^4 f''''/384, which is 1e-3 here.
  CHECK(energy == Approx(surface(i + t, j + u)).margin(t == 0.3 ? 1e-3 : 1e-12));
}

TEST_CASE("The spline table is five times as accurate as erfc and exp", "[md][table]") {
  const auto [cutoff, beta] = GENERATE(table<float, float>({{8, 0.34864F}, {12, 0.22664F}}));
  const auto exact = [b = beta](double r2) { return test::screened_force<double>(r2, b); };
  const auto table = fit_spline_table(exact, 1, 256);

  constexpr int count = 20000;
  double table_squares = 0;
  double closed_squares = 0;
  for (int i = 0; i < count; ++i) {
    // Evenly through the volume beyond 1 A, as the pairs of a liquid lie.
    const double volume = 1 + (std::pow(cutoff, 3) - 1) * (i + 0.5) / count;
    const auto r2 = static_cast<float>(std::pow(volume, 2.0 / 3));
    const auto& c = table[(bit_cast<int>(r2) - bit_cast<int>(1.0F)) >> spline_table_shift];
    const float d =
        r2 - bit_cast<float>(bit_cast<int>(r2) >> spline_table_shift << spline_table_shift);
    const float looked_up = std::fma(std::fma(std::fma(c[3], d, c[2]), d, c[1]), d, c[0]);
    table_squares += std::pow(looked_up / exact(r2) - 1, 2);
    closed_squares += std::pow(test::screened_force(r2, beta) / exact(r2) - 1, 2);
  }
  const double table_error = std::sqrt(table_squares / count);
  const double closed_error = std::sqrt(closed_squares / count);
  CAPTURE(cutoff, table_error, closed_error);
  CHECK(5 * table_error <= closed_error);
}

}  // namespace
}  // namespace lilliput::md
