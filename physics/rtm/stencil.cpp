#include "physics/rtm/stencil.hpp"

#include <algorithm>
#include <cmath>

namespace lilliput::rtm {

// first[k] = (-1)^(k+1) R!^2 / (k (R - k)! (R + k)!), and second[k] = 2 first[k] / k.
Stencil::Stencil(int order) : radius(order / 2) {
  double ratio = -1;
  for (int k = 1; k <= radius; ++k) {
    ratio *= -static_cast<double>(radius - k + 1) / (radius + k);
    first[k] = ratio / k;
    second[k] = 2 * first[k] / k;
    second[0] -= 2 * second[k];
  }
}

double Stencil::squared_wavenumber(double kh) const {
  double sum = 0;
  for (int k = 1; k <= radius; ++k) sum += 4 * second[k] * std::pow(std::sin(k * kh / 2), 2);
  return sum;
}

double Stencil::phase_error(double kh) const { return 1 - std::sqrt(squared_wavenumber(kh)) / kh; }

// The symbol of a first difference is sin(kh) times a polynomial in cos(kh). This one touches the
// root of the second difference's symbol from below, at the minima of a Chebyshev polynomial over
// the band; each is a pair of close nodes. What overshoots between them is then scaled away.
std::array<double, max_slope_radius + 1> Stencil::slope_weights(double top_kh) const {
  const int count = slope_radius(radius);
  std::array<double, max_slope_radius + 1> weights{};
  if (count == radius) {
    std::copy_n(first.begin(), count + 1, weights.begin());
    return weights;
  }
  // On a coarse grid, the Laplacian's own error offsets part of what is left at the band's top.
  const double top = std::clamp(top_kh, 0.4, 2.1);
  const double band = top * ((count == 3 ? 1.1 : 1.17) - 0.17 * top);
  std::array<std::array<double, max_slope_radius + 1>, max_slope_radius> rows{};  // target first
  for (int i = 0; i < count; ++i) {
    const int pair = i / 2;
    const double kh =
        band * std::cos((2 * pair + 1) * pi / (2 * count)) + (i % 2 == 0 ? 1e-3 : -1e-3);
    rows[i][0] = std::sqrt(squared_wavenumber(kh));
    for (int k = 1; k <= count; ++k) rows[i][k] = 2 * std::sin(k * kh);
  }
  for (int pivot = 0; pivot < count; ++pivot) {  // Gauss-Jordan
    for (int i = 0; i < count; ++i) {
      const double factor = i == pivot ? 0 : rows[i][pivot + 1] / rows[pivot][pivot + 1];
      for (int k = 0; k <= count; ++k) rows[i][k] -= factor * rows[pivot][k];
    }
  }
  for (int k = 1; k <= count; ++k) weights[k] = rows[k - 1][0] / rows[k - 1][k];

  constexpr int samples = 512;
  double overshoot = 1;
  for (int sample = 1; sample < samples; ++sample) {
    const double kh = pi * sample / samples;
    double symbol = 0;
    for (int k = 1; k <= count; ++k) symbol += 2 * weights[k] * std::sin(k * kh);
    overshoot = std::max(overshoot, std::abs(symbol) / std::sqrt(squared_wavenumber(kh)));
  }
  for (double& weight : weights) weight /= overshoot + 5e-7;  // and room to round them to floats
  return weights;
}

double Stencil::stable_dt(const Grid& grid, double speed) const {
  double largest_eigenvalue = 0;
  for (int axis = 0; axis < 3; ++axis) {
    if (!grid.has_axis(axis)) continue;
    largest_eigenvalue += squared_wavenumber(pi) / std::pow(grid.spacing[axis], 2);
  }
  return 2 / (speed * std::sqrt(largest_eigenvalue));
}

// The steepest slope of omega dt = 2 asin(courant kappa / 2), where kappa^2 is the symbol.
double Stencil::signal_speed(double courant) const {
  constexpr int samples = 32;
  constexpr double step = pi / samples;
  const auto frequency = [&](int sample) {
    return 2 * std::asin(std::min(1.0, courant * std::sqrt(squared_wavenumber(sample * step)) / 2));
  };
  double fastest = 1;
  for (int sample = 0; sample < samples; ++sample) {
    fastest = std::max(fastest, (frequency(sample + 1) - frequency(sample)) / (step * courant));
  }
  return fastest;
}

}  // namespace lilliput::rtm
