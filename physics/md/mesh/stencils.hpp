// Between the sites and the mesh on a host, for at most `patch_slots` slots at a time.
#pragma once

#include "physics/md/mesh/planes.hpp"
#include "physics/md/regions/private_sums.hpp"

namespace lilliput::md {

template <class Real>
void spread_patch(const Mesh<Real>& mesh, const Cell& cell, Range slots, int worker,
                  Planes<Real>& planes);

/// Adds the forces times `weight` to the target, and gives their sum without it.
template <class Real>
Vector gather_patch(const Mesh<Real>& mesh, const Cell& cell, Range slots,
                    const Planes<Real>& planes, int weight, Target<Real> target);

}  // namespace lilliput::md
