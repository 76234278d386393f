// Values on a grid that need not all be in memory, and the slabs in which they pass through it.
#pragma once

#include <functional>
#include <utility>
#include <vector>

#include "core/cell_box.hpp"
#include "physics/rtm/grid.hpp"

namespace lilliput::rtm {

/// Gives the values of any box of a grid's nodes, side by side with z fastest.
using Volume = std::function<void(const CellBox& box, float* values)>;

CellBox all_nodes(const Grid& grid);

std::vector<float> values_in(const Volume& volume, const CellBox& box);

/// `change` of each value.
template <class Change>
Volume changed(Volume source, Change change) {
  return [source = std::move(source), change](const CellBox& box, float* values) {
    source(box, values);
    for (Index n = 0, cells = box.cells(); n < cells; ++n) values[n] = change(values[n]);
  };
}

/// Copies `box` out of `values`, which fill the larger `held`.
void crop(const CellBox& held, const float* values, const CellBox& box, float* result);

/// How many planes of this many nodes make a slab: a few megabytes, and enough planes for a filter
/// along x to read little twice.
int planes_per_slab(Index plane);

/// Cuts a box across x. Each of its nodes counts as `weight`.
std::vector<CellBox> slabs_of(const CellBox& box, Index weight = 1);

}  // namespace lilliput::rtm
