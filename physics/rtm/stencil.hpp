// Central differences of any even order, and what they do to a plane wave.
#pragma once

#include <array>

#include "physics/rtm/grid.hpp"
#include "platforms/math.hpp"

namespace lilliput::rtm {

inline constexpr int min_radius = 2;
inline constexpr int max_radius = 8;

/// Weights for a unit spacing, by distance from the centre; `kh` is a wavenumber times the spacing.
struct Stencil {
  explicit Stencil(int order);

  /// What the second difference makes of (kh)^2.
  [[nodiscard]] double squared_wavenumber(double kh) const;

  /// How much too slowly a wave travels along an axis, as a fraction of its speed.
  [[nodiscard]] double phase_error(double kh) const;

  /// The longest leapfrog step that is stable at this speed.
  [[nodiscard]] double stable_dt(const Grid& grid, double speed) const;

  /// The fastest that any signal travels along an axis, over the medium's speed.
  [[nodiscard]] double signal_speed(double courant) const;

  int radius;
  std::array<double, max_radius + 1> first{};
  std::array<double, max_radius + 1> second{};
};

}  // namespace lilliput::rtm
