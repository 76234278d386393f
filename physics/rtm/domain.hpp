// The grid on which one shot runs: its aperture of the model, inside absorbing layers.
#pragma once

#include <array>

#include "physics/rtm/layout.hpp"
#include "physics/rtm/plan.hpp"
#include "physics/rtm/stencil.hpp"

namespace lilliput::rtm {

/// Outwards from the aperture come `transition` cells, in which anisotropy fades away, and then a
/// perfectly matched layer, which would not be stable in an anisotropic medium.
struct Side {
  int transition = 0;
  int layer = 0;

  [[nodiscard]] int cells() const { return transition + layer; }
};

struct Domain {
  Domain(const Problem& problem, const Plan& plan, const ShotGeometry& shot, double duration);

  /// A point of the model, in cells from this grid's first.
  [[nodiscard]] double position(const Point& point, int axis) const {
    return grid.has_axis(axis) ? point[axis] / grid.spacing[axis] - first[axis] : 0;
  }

  Stencil stencil;
  bool free_surface;
  Grid grid;
  Index3 first{};                              ///< the model's index of this grid's cell (0, 0, 0)
  Box aperture{};                              ///< the cells that belong to the model
  std::array<std::array<Side, 2>, 3> sides{};  ///< by axis: the low end, then the high one
  Layout layout{};
};

/// The corners of the smallest box that holds the points.
struct Bounds {
  explicit Bounds(const std::vector<Point>& points);

  Point low;
  Point high;
};

}  // namespace lilliput::rtm
