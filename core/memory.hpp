// Refuses input that asks for more memory than there is, before any is taken.
#pragma once

#include <cstdint>
#include <string>

namespace lilliput {

/// Throws InputError unless `bytes` fit in `free`. They are a double, which cannot overflow.
void require_memory(const std::string& place, double bytes, std::int64_t free,
                    const std::string& remedy);

/// The same for this many floats in the host's free memory.
void require_host_floats(const std::string& place, double floats);

}  // namespace lilliput
