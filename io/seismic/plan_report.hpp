// What the log says before a seismic job starts; all that --dry-run says.
#pragma once

#include "io/seismic/map_frame.hpp"
#include "io/seismic/selection.hpp"
#include "physics/rtm/plan.hpp"

namespace lilliput::io {

/// Bytes in the output's folder.
struct DiskUse {
  std::uint64_t output = 0;
  std::uint64_t checkpoint = 0;  ///< about the most that it takes
};

void log_plan(const rtm::Problem& problem, const MapFrame& frame, const TraceCounts& traces,
              const rtm::Plan& plan, const DiskUse& disk, const Group& ranks);

}  // namespace lilliput::io
