#include "physics/rtm/slabs.hpp"

#include <algorithm>

#include "core/host_loop.hpp"
#include "core/large_vector.hpp"

namespace lilliput::rtm {

CellBox all_nodes(const Grid& grid) {
  return {{0, 0, 0}, {grid.shape[x_axis], grid.shape[y_axis], grid.shape[z_axis]}};
}

std::vector<float> values_in(const Volume& volume, const CellBox& box) {
  std::vector<float> values = large_vector<float>(box.cells());
  volume(box, values.data());
  return values;
}

void crop(const CellBox& held, const float* values, const CellBox& box, float* result) {
  const int depth = box.size(z_axis);
  for_each_run_on_host("rtm::slabs::crop", box.cells() / depth, [&](Index first, Index last) {
    for (Index row = first; row < last; ++row) {
      const int x = box.low[x_axis] + static_cast<int>(row / box.size(y_axis));
      const int y = box.low[y_axis] + static_cast<int>(row % box.size(y_axis));
      std::copy_n(values + held.index(x, y, box.low[z_axis]), depth, result + row * depth);
    }
  });
}

int planes_per_slab(Index plane) {
  constexpr Index nodes = Index{1} << 20;
  return static_cast<int>(std::max<Index>(8, nodes / plane));
}

std::vector<CellBox> slabs_of(const CellBox& box, Index weight) {
  std::vector<CellBox> slabs;
  if (box.empty()) return slabs;
  const int planes = planes_per_slab(weight * box.cells() / box.size(x_axis));
  for (int x = box.low[x_axis]; x < box.high[x_axis]; x += planes) {
    CellBox& slab = slabs.emplace_back(box);
    slab.low[x_axis] = x;
    slab.high[x_axis] = std::min(x + planes, box.high[x_axis]);
  }
  return slabs;
}

}  // namespace lilliput::rtm
