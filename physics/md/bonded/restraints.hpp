#pragma once

#include <functional>

#include "physics/md/device/atoms.hpp"
#include "physics/md/system.hpp"
#include "platforms/kokkos.hpp"

namespace lilliput::md {

/// Queues the kernels of one kind of restraint, and owns their arrays. They add to the listed
/// forces, and to the tallies if `measure` is set.
using RestraintLaunch = std::function<void(const Exec& exec, Clock clock, bool measure)>;

/// The reference's molecules follow `Cell::stretch`.
template <class Real>
RestraintLaunch position_restraints(const Exec& exec, const System& system,
                                    const Atoms<Real>& atoms);

/// Scaled by `targets[clock.now()].restraint_weight`. Leaves each distance or angle in `values`.
/// Both arrays are on the device.
template <class Real>
RestraintLaunch geometric_restraints(const Exec& exec, const System& system,
                                     const Atoms<Real>& atoms, const Targets* targets,
                                     double* values);

}  // namespace lilliput::md
