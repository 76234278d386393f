#include "io/bench/shot.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <vector>

#include "core/log.hpp"

namespace lilliput::io {

void bench_shot(rtm::KernelBenchmark benchmark, const Group& ranks) {
  benchmark.layers = true;
  benchmark.seconds = 2;
  const rtm::StepTiming own = rtm::time_steps(benchmark, ranks);
  double waiting = 0;
  double copying = 0;
  std::vector<double> by_rank;
  for (const rtm::StepTiming& each : ranks.gather(own)) {
    waiting += by_rank.emplace_back(100 * each.waiting) / ranks.count();
    copying += 100 * each.copying / ranks.count();
  }
  log_info("{:.3g} Gpoints/s in {} parts", own.points_per_second / 1e9,
           fmt::join(own.parts, " x "));
  if (ranks.count() == 1) return;
  log_info("copying halos takes {:.1f}% of a step, and waiting for them {:.1f}%; by rank, {:.0f}",
           copying, waiting, fmt::join(by_rank, " "));
}

}  // namespace lilliput::io
