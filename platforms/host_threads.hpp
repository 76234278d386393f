#pragma once

#include <functional>
#include <string>

#include "platforms/math.hpp"

namespace lilliput {

/// Splits 0 <= i < count into one equal run for each of the host's threads, and calls
/// `work(first, end)`, which must not throw, on each. The label is the kernel's name. Kernels that
/// `work` launches run on its own thread.
void share_among_threads(const std::string& label, Index count,
                         const std::function<void(Index first, Index end)>& work);

}  // namespace lilliput
