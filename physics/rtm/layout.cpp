#include "physics/rtm/layout.hpp"

namespace lilliput::rtm {

Box shifted(const Box& box, const Index3& by) {
  Box moved = box;
  for (int axis = 0; axis < 3; ++axis) {
    moved.low[axis] += by[axis];
    moved.high[axis] += by[axis];
  }
  return moved;
}

Layout layout_of(const Index3& shape, const Index3& halo) {
  const RowRule rule = row_rule();
  const int odd = rule.staggered ? 1 : 0;
  const auto [nx, ny, nz] = shape;
  Layout layout{{nx, ny, nz}, 0, 0, 0, 0};
  const int floats = round_up(nz, widest_vector) + 2 * halo[z_axis];
  layout.row = (divide_up(floats, rule.alignment) | odd) * rule.alignment;
  layout.plane = Index{(ny + 2 * halo[y_axis]) | odd} * layout.row;
  // Whole vectors are read beside the halo's own.
  constexpr int slack = 2 * widest_vector;
  layout.origin = layout.offset(halo[x_axis], halo[y_axis], slack);
  layout.size = layout.offset(nx + 2 * halo[x_axis], 0, 2 * slack);
  return layout;
}

}  // namespace lilliput::rtm
