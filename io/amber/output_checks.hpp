// Which files a job writes, and whether it may.
#pragma once

#include <string>
#include <vector>

#include "core/group.hpp"
#include "io/amber/job.hpp"

namespace lilliput::io::amber {

/// Whether a name stands for a file, be it there or not, rather than a device or "stdout".
bool is_plain_file(const std::string& path);

/// Whether a name leads to /dev/null.
bool is_discarded(const std::string& path);

/// The plain files that grow as the job runs, mdout first.
std::vector<std::string> growing_files(const Job& job);

/// Throws InputError if an output cannot be written. Unless the job is `resuming`, also if it
/// exists and the request has neither -O nor -A, or has -A and it cannot be added to.
void check_outputs(const Job& job, bool resuming);

/// Throws InputError if a file that one of the group's jobs writes has any other use in any of
/// them, except that a restart may replace its own job's starting coordinates. Collective.
void check_names_differ(const std::vector<const Job*>& own_jobs, const Group& group);

}  // namespace lilliput::io::amber
