// Where a shot's cells lie in memory. Wavefields, coefficients and images share one layout.
#pragma once

#include "core/cell_box.hpp"
#include "physics/rtm/grid.hpp"
#include "platforms/math.hpp"

namespace lilliput::rtm {

using Box = CellBox;

/// Towards minus infinity.
constexpr int round_down(int value, int unit) { return value - (value % unit + unit) % unit; }

LILLIPUT_INLINE bool holds(const Box& box, int x, int y, int z) {
  return x >= box.low[x_axis] && x < box.high[x_axis] && y >= box.low[y_axis] &&
         y < box.high[y_axis] && z >= box.low[z_axis] && z < box.high[z_axis];
}

LILLIPUT_INLINE Box dilated(Box box, int cells) {
  for (int axis = 0; axis < 3; ++axis) {
    box.low[axis] -= cells;
    box.high[axis] += cells;
  }
  return box;
}

Box shifted(const Box& box, const Index3& by);

/// Rows along z are aligned and contiguous. A halo surrounds the cells: it holds another rank's
/// cells, the mirror image above a free surface, or else zeros.
struct Layout {
  int shape[3];
  int row;       ///< floats from one row to the next
  Index plane;   ///< and from one x to the next
  Index origin;  ///< floats before cell (0, 0, 0)
  Index size;

  /// Counted from cell (0, 0, 0).
  [[nodiscard]] LILLIPUT_INLINE Index offset(int x, int y, int z) const {
    return x * plane + Index{y} * row + z;
  }
  [[nodiscard]] Box all() const { return {{0, 0, 0}, {shape[0], shape[1], shape[2]}}; }
};

/// Cells along z that any back end takes at once.
inline constexpr int widest_vector = 16;

/// `fx16` shares a scale between the cells of a horizontal square of 2^tile_bits on a side.
inline constexpr int tile_bits = 2;

/// What the traversal in use asks of rows.
struct RowRule {
  int granule;     ///< a row's cells are a multiple of this
  int alignment;   ///< and its pitch a multiple of this,
  bool staggered;  ///< an odd one if so, which spreads neighbouring rows over the cache's sets
};
RowRule row_rule();

/// Whether that is a GPU's traversal, real or emulated.
bool sweeps_in_blocks();

Layout layout_of(const Index3& shape, const Index3& halo);

}  // namespace lilliput::rtm
