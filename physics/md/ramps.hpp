#pragma once

#include <vector>

#include "physics/md/settings.hpp"

namespace lilliput::md {

/// The value of a quantity at `step`, which counts from 0: the run's step n asks for n - 1.
/// Where no ramp covers the step, it is `otherwise`; where several do, the last holds.
double ramped(const std::vector<Ramp>& ramps, Ramp::Quantity quantity, long step, double otherwise);

}  // namespace lilliput::md
