#pragma once

#include "physics/md/mesh/fourier.hpp"
#include "physics/md/mesh/mesh.hpp"

namespace lilliput::md {

/// The distance between the grid's planes in the pack traversal. Planes a power of two apart would
/// meet in one set of the cache; the library's transforms leave no choice.
template <class Real>
Index plane_stride(const Mesh<Real>& mesh) {
  const Index points = Index{mesh.size.y} * mesh.size.z;
  constexpr int line = 16;
  static_assert(3 * line <= Mesh<Real>::grid_slack);
  return has_fast_transform(mesh.size) ? round_up(points, 2 * line) + line : points;
}

}  // namespace lilliput::md
