#include "physics/rtm/earth_model.hpp"

#include <algorithm>

#include "core/large_vector.hpp"

namespace lilliput::rtm {

void Property::read(const Grid& grid, const CellBox& box, float* result) const {
  if (stored) return stored(box, result);
  crop(all_nodes(grid), values.data(), box, result);
}

void load(EarthModel& earth) {
  for (const auto member : earth_properties) {
    Property& property = earth.*member;
    if (!property.stored) continue;
    property.values = large_vector<float>(earth.grid.cells());
    for (const CellBox& slab : slabs_of(all_nodes(earth.grid))) {
      property.stored(slab, &property.values[earth.grid.index(slab.low[x_axis], 0, 0)]);
    }
    property.stored = nullptr;
  }
}

bool is_loaded(const EarthModel& earth) {
  return std::none_of(earth_properties.begin(), earth_properties.end(),
                      [&](auto member) { return static_cast<bool>((earth.*member).stored); });
}

void for_each_slab(const EarthModel& earth,
                   const std::function<void(const EarthModel& slab, int first_x)>& visit) {
  if (is_loaded(earth)) return visit(earth, 0);

  EarthModel slab;
  slab.grid = earth.grid;
  slab.physics = earth.physics;
  for (const CellBox& box : slabs_of(all_nodes(earth.grid))) {
    slab.grid.shape[x_axis] = box.size(x_axis);
    for (const auto member : earth_properties) {
      Property& part = slab.*member;
      part.uniform = (earth.*member).uniform;
      if (!(earth.*member).varies()) continue;
      part.values.resize(box.cells());
      (earth.*member).read(earth.grid, box, part.values.data());
    }
    visit(slab, box.low[x_axis]);
  }
}

}  // namespace lilliput::rtm
