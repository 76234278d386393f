// `lilliput bench scaling`: a job's time on several numbers of threads and of ranks.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/amdahl.hpp"
#include "io/bench/report.hpp"

namespace lilliput::io {

struct ScalingOptions {
  /// With neither, both take 1, 2, 4, ... up to the host's threads.
  std::vector<int> threads, ranks;
  std::string launcher = "mpirun";
  /// The arguments of a lilliput command; empty for the built-in job. If "{workers}" stands in
  /// them, the job grows with the workers: that is weak scaling.
  std::vector<std::string> job;
};

struct ScalingSeries {
  std::string workers;  ///< "threads" or "ranks"
  bool is_weak = false;
  std::vector<ScalingRun> runs;  ///< by rising number of workers
};

/// The folder takes the jobs' log, and the built-in job's files.
BenchReport bench_scaling(ScalingOptions options, const std::filesystem::path& folder);

BenchReport scaling_report(const std::vector<ScalingSeries>& all);

}  // namespace lilliput::io
