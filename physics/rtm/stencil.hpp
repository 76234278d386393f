// Central differences of any even order, and what they do to a plane wave.
#pragma once

#include <array>

#include "physics/rtm/grid.hpp"
#include "platforms/math.hpp"

namespace lilliput::rtm {

inline constexpr int min_radius = 2;
inline constexpr int max_radius = 8;

/// Of the first differences along a tilted axis, beside a Laplacian of this radius. Fitted to the
/// band, they are as accurate as Taylor's of the full radius.
LILLIPUT_INLINE constexpr int slope_radius(int radius) { return (radius + 3) / 2; }
inline constexpr int max_slope_radius = slope_radius(max_radius);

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

  /// First differences of `slope_radius` for waves up to `top_kh`. Their symbol never exceeds the
  /// root of `squared_wavenumber`, on which the stability of TTI rests.
  [[nodiscard]] std::array<double, max_slope_radius + 1> slope_weights(double top_kh) const;

  int radius;
  std::array<double, max_radius + 1> first{};
  std::array<double, max_radius + 1> second{};
};

}  // namespace lilliput::rtm
