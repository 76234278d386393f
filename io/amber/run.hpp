#pragma once

#include <vector>

#include "core/group.hpp"
#include "io/amber/job.hpp"

namespace lilliput::io::amber {

struct RunOptions {
  bool dry_run = false;
  bool resume = false;
  bool exchange = false;  ///< the jobs are the replicas of a temperature exchange
  double checkpoint_seconds = 120;
};

/// Reads the jobs, minimises or integrates, and writes Amber's outputs. The log gets the plan, the
/// progress and where the time went. All jobs are checked before any runs. With more ranks than
/// jobs, each job has a team of ranks; with fewer, each rank has several jobs.
void run_jobs(const std::vector<Request>& requests, const RunOptions& options = {},
              const Group& world = {});

}  // namespace lilliput::io::amber
