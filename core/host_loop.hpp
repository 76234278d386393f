// Work for the host's threads, from code that does not see Kokkos.
#pragma once

#include <functional>
#include <string>

#include "platforms/math.hpp"

namespace lilliput {

/// Splits 0 <= i < count into one run for each thread and calls `work(first, last)` on each. The
/// exception of the earliest run that throws is thrown again once all have ended.
void for_each_run_on_host(const std::string& label, Index count,
                          const std::function<void(Index first, Index last)>& work);

}  // namespace lilliput
