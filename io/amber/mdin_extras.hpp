// What follows &cntrl and &ewald in an mdin. Private to the mdin reader.
#pragma once

#include "io/amber/mdin.hpp"
#include "io/amber/namelist.hpp"

namespace lilliput::io::amber {

/// Adds the &wt lines, the file redirections and the group input to an mdin whose &cntrl is read.
void read_extras(const NamelistFile& parsed, Mdin& mdin);

}  // namespace lilliput::io::amber
