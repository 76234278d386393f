// The sizes of a shot's arrays, for those who allocate them and for the plan that foresees them.
#pragma once

#include <cstddef>

#include "physics/rtm/domain.hpp"

namespace lilliput::rtm {

/// Whether the medium is held in 16 bits. In 2-D, a host takes longer to decode `fx16` than to read
/// the few bytes that it saves, so there its rounded values are held as floats.
bool is_packed(const Domain& domain, Precision precision);

/// Where the scales of `fx16` lie.
Layout tile_layout(const Domain& domain);

std::size_t medium_bytes(const Domain& domain, const EarthModel& earth);

/// Fields that a wave needs at each time level: p, and in an anisotropic medium q.
int wave_fields(Physics physics);

/// All that a wavefield needs to go on: two time levels, and the absorbing layers' memory.
Index state_floats(const Domain& domain, Physics physics);

}  // namespace lilliput::rtm
