// Reverse time migration of a survey.
#pragma once

#include <cstdint>
#include <vector>

#include "core/timetable.hpp"
#include "physics/rtm/options.hpp"
#include "physics/rtm/plan.hpp"
#include "physics/rtm/scratch.hpp"
#include "physics/rtm/survey.hpp"

namespace lilliput::rtm {

/// What keeping the source wavefields took, over all shots.
struct SnapshotTraffic {
  std::uint64_t raw_bytes = 0;
  std::uint64_t stored_bytes = 0;  ///< after compression
  std::uint64_t disk_bytes = 0;    ///< written to scratch
  double stalled_seconds = 0;      ///< that the kernels waited for storage
};

struct Image {
  std::vector<float> stack;                   ///< shaped like the model
  std::vector<std::vector<float>> by_offset;  ///< the same for each class of ImageOptions::offsets
  SnapshotTraffic snapshots;
};

/// Migrates and stacks every shot. Throws RunError if a wavefield blows up or the disk fills.
Image migrate_survey(const Problem& problem, const ImageOptions& options, const Plan& plan,
                     GatherSource& gathers, Scratch& scratch, Timetable& timetable);

}  // namespace lilliput::rtm
