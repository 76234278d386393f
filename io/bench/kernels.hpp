// `lilliput bench`: the main kernels of both workloads on this machine's roofline.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/roofline/roofline.hpp"
#include "io/bench/report.hpp"

namespace lilliput::io {

struct KernelBenchOptions {
  std::string workload;     ///< "rtm", "md", or empty for both
  std::optional<int> size;  ///< cells along each axis of the seismic cube
  int order = 8;
};

BenchReport bench_kernels(const KernelBenchOptions& options);

BenchReport roofline_report(const std::string& machine, const Ceilings& ceilings,
                            const std::vector<KernelTiming>& kernels);

}  // namespace lilliput::io
