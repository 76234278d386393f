#pragma once

#include "io/amber/job.hpp"

namespace lilliput::io::amber {

/// Reads a job, minimises or integrates, and writes Amber's outputs. The log gets the plan, the
/// progress and where the time went.
void run_job(const Request& request);

/// Checks a job and logs its plan, without writing anything or touching a device.
void plan_job(const Request& request);

}  // namespace lilliput::io::amber
