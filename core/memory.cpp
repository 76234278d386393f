#include "core/memory.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/log.hpp"
#include "platforms/machine.hpp"

namespace lilliput {

void require_memory(const std::string& place, double bytes, std::int64_t free,
                    const std::string& remedy) {
  if (bytes <= static_cast<double>(free)) return;
  const auto needed = static_cast<std::int64_t>(std::min(bytes, 9e18));
  throw InputError{place,
                   fmt::format("this needs about {} of memory, but {} is free",
                               format_bytes(needed), format_bytes(free)),
                   remedy};
}

void require_host_floats(const std::string& place, double floats) {
  require_memory(place, floats * sizeof(float), free_host_memory(),
                 "make it smaller, or ask for more memory");
}

}  // namespace lilliput
