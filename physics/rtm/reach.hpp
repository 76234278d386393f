// Which cells matter at each time step.
#pragma once

#include <vector>

#include "physics/rtm/domain.hpp"

namespace lilliput::rtm {

/// For each time level from 0 to `steps`, a box around the cells that the source's wave may have
/// reached by then, and from which a wave may still get to a receiver by the last level. Nothing
/// outside it affects a gather or an image, whichever way time runs.
std::vector<Box> active_boxes(const Domain& domain, const Plan& plan, const ShotGeometry& shot,
                              int steps);

}  // namespace lilliput::rtm
