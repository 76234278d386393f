#pragma once

#include "physics/md/report.hpp"
#include "physics/md/settings.hpp"
#include "physics/md/system.hpp"

namespace lilliput::md {

/// Leaves `state` at the lowest energy found, and returns the report of that point.
MinimisationReport minimise(const System& system, State& state,
                            const MinimisationSettings& settings, MinimisationSink& sink);

}  // namespace lilliput::md
