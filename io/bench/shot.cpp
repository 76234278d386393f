#include "io/bench/shot.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/log.hpp"

namespace lilliput::io {

void bench_shot(rtm::KernelBenchmark benchmark, const Group& ranks) {
  benchmark.layers = true;
  const rtm::StepTiming own = rtm::time_steps(benchmark, ranks);
  double waiting = 0;
  double copying = 0;
  double least_waiting = 1;
  for (const rtm::StepTiming& each : ranks.gather(own)) {
    waiting += each.waiting / ranks.count();
    copying += each.copying / ranks.count();
    least_waiting = std::min(least_waiting, each.waiting);
  }
  log_info(
      "{:.3g} Gpoints/s in {} parts; copying halos {:.1f}%, waiting for them {:.1f}% ({:.1f}% on "
      "the busiest rank)",
      own.points_per_second / 1e9, fmt::join(own.parts, " x "), 100 * copying, 100 * waiting,
      100 * least_waiting);
}

}  // namespace lilliput::io
