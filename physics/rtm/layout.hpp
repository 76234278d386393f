// Where a shot's cells lie in memory. Wavefields, coefficients and images share one layout.
#pragma once

#include "physics/rtm/grid.hpp"
#include "platforms/math.hpp"

namespace lilliput::rtm {

constexpr int round_down(int value, int unit) { return value / unit * unit; }

/// The cells from `low` up to, but without, `high`.
struct Box {
  int low[3];
  int high[3];

  [[nodiscard]] LILLIPUT_INLINE int size(int axis) const { return high[axis] - low[axis]; }
  [[nodiscard]] bool empty() const { return size(0) <= 0 || size(1) <= 0 || size(2) <= 0; }
  [[nodiscard]] Index cells() const { return empty() ? 0 : Index{size(0)} * size(1) * size(2); }
};

Box intersection(const Box& one, const Box& other);
Box dilated(const Box& box, int cells);

/// Rows along z are aligned and contiguous. A halo one stencil radius deep surrounds the cells;
/// it holds zeros, or the mirror image above a free surface.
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

/// `fx16` shares a scale between the cells of a horizontal square of 2^tile_bits on a side.
inline constexpr int tile_bits = 2;

/// What the traversal in use asks of rows.
struct RowRule {
  int granule;     ///< a row's cells are a multiple of this
  int alignment;   ///< and its pitch a multiple of this,
  bool staggered;  ///< an odd one if so, which spreads neighbouring rows over the cache's sets
};
RowRule row_rule();

Layout layout_of(const Grid& grid, int radius);

}  // namespace lilliput::rtm
