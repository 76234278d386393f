#include "physics/md/cmap_spline.hpp"

#include <array>
#include <cstddef>

namespace lilliput::md {
namespace {

/// Square, and periodic in both indices.
struct Surface {
  int side;
  std::vector<double> values;

  [[nodiscard]] std::size_t index(int i, int j) const {
    return (i + side) % side * side + (j + side) % side;
  }
  double operator()(int i, int j) const { return values[index(i, j)]; }
};

/// The slopes, per cell, of the periodic cubic splines that run in the direction (di, dj). They
/// solve s(-1) + 4 s(0) + s(1) = 3 (y(1) - y(-1)), and each sweep cuts their error by half or more.
Surface slopes(const Surface& y, int di, int dj) {
  constexpr int sweeps = 54;
  Surface s{y.side, std::vector<double>(y.values.size())};
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    for (int i = 0; i < y.side; ++i) {
      for (int j = 0; j < y.side; ++j) {
        const double rise = y(i + di, j + dj) - y(i - di, j - dj);
        s.values[s.index(i, j)] = (3 * rise - s(i + di, j + dj) - s(i - di, j - dj)) / 4;
      }
    }
  }
  return s;
}

using Cubic = std::array<double, 4>;

/// The cubic with these values and slopes at 0 and 1.
Cubic hermite(double y0, double y1, double s0, double s1) {
  return {y0, s0, 3 * (y1 - y0) - 2 * s0 - s1, 2 * (y0 - y1) + s0 + s1};
}

}  // namespace

std::vector<double> cmap_coefficients(const CmapGrid& grid) {
  const Surface energy{grid.resolution, grid.energies};
  const Surface by_phi = slopes(energy, 1, 0);
  const Surface by_psi = slopes(energy, 0, 1);
  const Surface by_both = slopes(by_psi, 1, 0);

  std::vector<double> coefficients;
  for (int i = 0; i < grid.resolution; ++i) {
    for (int j = 0; j < grid.resolution; ++j) {
      const auto along_phi = [i](const Surface& y, const Surface& s, int column) {
        return hermite(y(i, column), y(i + 1, column), s(i, column), s(i + 1, column));
      };
      const Cubic y0 = along_phi(energy, by_phi, j);
      const Cubic y1 = along_phi(energy, by_phi, j + 1);
      const Cubic s0 = along_phi(by_psi, by_both, j);
      const Cubic s1 = along_phi(by_psi, by_both, j + 1);
      for (int a = 0; a < 4; ++a) {
        const Cubic along_psi = hermite(y0[a], y1[a], s0[a], s1[a]);
        coefficients.insert(coefficients.end(), along_psi.begin(), along_psi.end());
      }
    }
  }
  return coefficients;
}

}  // namespace lilliput::md
