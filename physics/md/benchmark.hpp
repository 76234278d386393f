#pragma once

#include <vector>

#include "core/roofline/roofline.hpp"
#include "physics/md/system.hpp"

namespace lilliput::md {

/// Times the main kernels of a step, one at a time, on a liquid at the default settings. Only the
/// work that the formulas need is counted: no pair beyond the cutoff, and no byte twice.
std::vector<KernelTiming> time_kernels(const System& system, const State& state);

}  // namespace lilliput::md
