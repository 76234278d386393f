#include "physics/rtm/layout.hpp"

#include <algorithm>

namespace lilliput::rtm {

Box intersection(const Box& one, const Box& other) {
  Box both{};
  for (int axis = 0; axis < 3; ++axis) {
    both.low[axis] = std::max(one.low[axis], other.low[axis]);
    both.high[axis] = std::min(one.high[axis], other.high[axis]);
  }
  return both;
}

Box dilated(const Box& box, int cells) {
  Box wider = box;
  for (int axis = 0; axis < 3; ++axis) {
    wider.low[axis] -= cells;
    wider.high[axis] += cells;
  }
  return wider;
}

Layout layout_of(const Grid& grid, int radius) {
  const RowRule rule = row_rule();
  const int odd = rule.staggered ? 1 : 0;
  const auto [nx, ny, nz] = grid.shape;
  const int y_halo = grid.dimensions == 3 ? radius : 0;

  Layout layout{{nx, ny, nz}, 0, 0, 0, 0};
  layout.row = (divide_up(nz + 2 * radius, rule.alignment) | odd) * rule.alignment;
  layout.plane = Index{(ny + 2 * y_halo) | odd} * layout.row;
  layout.origin = layout.offset(radius, y_halo, rule.alignment);
  layout.size = layout.offset(nx + 2 * radius, 0, 2 * rule.alignment);
  return layout;
}

}  // namespace lilliput::rtm
