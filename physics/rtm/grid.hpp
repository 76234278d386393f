// The regular grid on which an earth model and an image are given.
#pragma once

#include <array>
#include <cstddef>

namespace lilliput::rtm {

/// Axis numbers. z points down and varies fastest in memory; a 2-D grid has one node along y.
inline constexpr int x_axis = 0;
inline constexpr int y_axis = 1;
inline constexpr int z_axis = 2;

/// Metres from the grid's first node, along the grid's own axes; y is 0 in 2-D. Map origins and
/// rotations are taken off before a point gets here.
using Point = std::array<double, 3>;

using Index3 = std::array<int, 3>;

struct Grid {
  int dimensions = 2;
  Index3 shape{1, 1, 1};
  std::array<double, 3> spacing{1, 1, 1};  ///< metres; that of y is unused in 2-D

  [[nodiscard]] bool has_axis(int axis) const { return axis != y_axis || dimensions == 3; }
  [[nodiscard]] double extent(int axis) const { return (shape[axis] - 1) * spacing[axis]; }
  [[nodiscard]] std::size_t cells() const {
    return static_cast<std::size_t>(shape[x_axis]) * shape[y_axis] * shape[z_axis];
  }
  [[nodiscard]] std::size_t index(int x, int y, int z) const {
    return (static_cast<std::size_t>(x) * shape[y_axis] + y) * shape[z_axis] + z;
  }

  /// The edges count as inside, to within the centimetre to which positions are stored.
  [[nodiscard]] bool contains(const Point& point) const {
    constexpr double slack = 0.0101;
    for (int axis = 0; axis < 3; ++axis) {
      if (has_axis(axis) && !(point[axis] >= -slack && point[axis] <= extent(axis) + slack)) {
        return false;
      }
    }
    return true;
  }
};

}  // namespace lilliput::rtm
