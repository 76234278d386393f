// `lilliput bench shot`: the steps of one shot, on a grid that all the ranks share.
#pragma once

#include "core/group.hpp"
#include "physics/rtm/benchmark.hpp"

namespace lilliput::io {

/// Collective. Logs the rate, and the shares of a step that halos take.
void bench_shot(rtm::KernelBenchmark benchmark, const Group& ranks);

}  // namespace lilliput::io
