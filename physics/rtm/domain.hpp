// The grid on which one shot runs: its aperture of the model, inside absorbing layers.
#pragma once

#include <array>

#include "core/decomposition.hpp"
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

/// Cells count from the corner of the whole grid, except in the layout, which holds only the part
/// that this rank updates, and counts from that part's corner.
struct Domain {
  Domain(const Problem& problem, const Plan& plan, const ShotGeometry& shot, double duration);

  /// A point of the model, in cells from this grid's first.
  [[nodiscard]] double position(const Point& point, int axis) const {
    return grid.has_axis(axis) ? point[axis] / grid.spacing[axis] - first[axis] : 0;
  }

  /// A box as the layout counts it, and the same without what other ranks update.
  [[nodiscard]] Box local(const Box& box) const {
    return shifted(box, {-part.low[x_axis], -part.low[y_axis], -part.low[z_axis]});
  }
  [[nodiscard]] Box own(const Box& box) const { return local(intersection(box, part)); }

  Stencil stencil;
  bool free_surface;
  Grid grid;
  Index3 first{};                              ///< the model's index of this grid's cell (0, 0, 0)
  Box aperture{};                              ///< the cells that belong to the model
  std::array<std::array<Side, 2>, 3> sides{};  ///< by axis: the low end, then the high one

  Group crew;
  Decomposition cuts;
  Box part{};
  Box filled{};  ///< where this rank needs the medium, and in TTI the slopes
  Index3 halo{};
  Layout layout{};

 private:
  void add_sides(const Problem& problem, const Plan& plan, const ShotGeometry& shot,
                 double duration);
  void take_part(const EarthModel& earth, bool rounds_snapshots, const std::vector<Box>& active);
};

/// The corners of the smallest box that holds the points.
struct Bounds {
  explicit Bounds(const std::vector<Point>& points);

  Point low;
  Point high;
};

}  // namespace lilliput::rtm
