// Distance, angle and torsion restraints: the &rst namelists of a DISANG file.
#pragma once

#include <vector>

#include "io/amber/labels.hpp"
#include "io/amber/namelist.hpp"
#include "physics/md/system.hpp"

namespace lilliput::io::amber {

/// A well's parameters and steps carry over from one namelist to the next, as in Amber, and
/// iat = 0 ends the list. Throws InputError.
std::vector<md::GeometricRestraint> read_geometric_restraints(
    const std::vector<Namelist>& namelists, const Labels& labels);

}  // namespace lilliput::io::amber
