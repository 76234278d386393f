// What the log says before a seismic job starts; all that --dry-run says.
#pragma once

#include "io/seismic/map_frame.hpp"
#include "io/seismic/selection.hpp"
#include "physics/rtm/plan.hpp"

namespace lilliput::io {

/// `output_bytes` is what the results will take on disk.
void log_plan(const rtm::Problem& problem, const MapFrame& frame, const TraceCounts& traces,
              const rtm::Plan& plan, std::uint64_t output_bytes, const Group& ranks);

}  // namespace lilliput::io
