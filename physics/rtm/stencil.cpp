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
