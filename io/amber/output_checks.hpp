#pragma once

#include "io/amber/job.hpp"

namespace lilliput::io::amber {

/// Throws InputError if an output cannot be written, is also an input or another output, or exists
/// and the request has neither -O nor -A. Only the restart may replace the starting coordinates.
void check_outputs(const Job& job);

}  // namespace lilliput::io::amber
