#pragma once

#include <array>
#include <vector>

#include "platforms/math.hpp"

namespace lilliput {

/// The cells of a grid from `low` up to, but without, `high`.
struct CellBox {
  int low[3];
  int high[3];

  LILLIPUT_INLINE int size(int axis) const { return high[axis] - low[axis]; }
  LILLIPUT_INLINE bool empty() const { return size(0) <= 0 || size(1) <= 0 || size(2) <= 0; }
  LILLIPUT_INLINE Index cells() const { return empty() ? 0 : Index{size(0)} * size(1) * size(2); }

  /// A cell's place when the box's cells lie side by side, z fastest.
  LILLIPUT_INLINE Index index(int x, int y, int z) const {
    return (Index{x - low[0]} * size(1) + y - low[1]) * size(2) + z - low[2];
  }
};

inline CellBox intersection(CellBox one, const CellBox& other) {
  for (int axis = 0; axis < 3; ++axis) {
    one.low[axis] = max(one.low[axis], other.low[axis]);
    one.high[axis] = min(one.high[axis], other.high[axis]);
  }
  return one;
}

/// The smallest box that holds both.
inline CellBox hull(CellBox one, const CellBox& other) {
  for (int axis = 0; axis < 3; ++axis) {
    one.low[axis] = min(one.low[axis], other.low[axis]);
    one.high[axis] = max(one.high[axis], other.high[axis]);
  }
  return one;
}

/// Six boxes that cover what `inner` leaves of `outer`, each cell once: below and above it along x,
/// then y, then z.
inline std::array<CellBox, 6> sides_around(CellBox outer, const CellBox& inner) {
  std::array<CellBox, 6> sides{};
  for (int axis = 0; axis < 3; ++axis) {
    CellBox& below = sides[2 * axis] = outer;
    CellBox& above = sides[2 * axis + 1] = outer;
    below.high[axis] = outer.low[axis] = inner.low[axis];
    above.low[axis] = outer.high[axis] = inner.high[axis];
  }
  return sides;
}

/// Those of them that have cells.
inline std::vector<CellBox> peel(const CellBox& outer, const CellBox& inner) {
  std::vector<CellBox> slabs;
  for (const CellBox& side : sides_around(outer, inner)) {
    if (!side.empty()) slabs.push_back(side);
  }
  return slabs;
}

}  // namespace lilliput
