// Amber's group input: the lines after the namelists that say which atoms are restrained.
#pragma once

#include <vector>

#include "io/amber/labels.hpp"
#include "io/amber/namelist.hpp"

namespace lilliput::io::amber {

/// Each atom's restraint weight, 0 if no group has it. Of two groups that have it, the later holds.
/// A group is a title, a weight, an optional FIND ... SEARCH filter, RES and ATOM lines, and END.
std::vector<double> group_weights(const std::vector<LooseLine>& lines, const Labels& labels);

}  // namespace lilliput::io::amber
