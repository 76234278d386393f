#pragma once

#include "physics/md/report.hpp"
#include "physics/md/settings.hpp"
#include "physics/md/system.hpp"

namespace lilliput::md {

/// Integrates by leapfrog from `start`. The final state goes to the sink's `restart`. A run that
/// blows up throws RunError, naming the step and atoms, and gives the sink nothing from after that.
DynamicsOutcome run_dynamics(const System& system, const State& start,
                             const DynamicsSettings& settings, DynamicsSink& sink);

}  // namespace lilliput::md
