// Where charges meet the mesh on a host, a patch of slots at a time.
#pragma once

#include <vector>

#include "physics/md/mesh/planes.hpp"
#include "physics/md/regions/private_sums.hpp"

namespace lilliput::md {

/// The clusters of some slots, in an order in which a run of them reaches few planes of the mesh.
/// Slabs of slots lie along the planes only in an upright cell.
template <class Real>
std::vector<int> clusters_by_plane(const Mesh<Real>& mesh, const Cell& cell, Range slots);

/// Takes up to a patch's worth of clusters.
template <class Real>
void spread_patch(const Mesh<Real>& mesh, const Cell& cell, const int* clusters, int count,
                  int worker, Planes<Real>& planes);

/// Adds `weight` times the forces to the slots, and gives their sum.
template <class Real>
Vector gather_patch(const Mesh<Real>& mesh, const Cell& cell, Range slots,
                    const Planes<Real>& planes, int weight, Target<Real> target);

}  // namespace lilliput::md
