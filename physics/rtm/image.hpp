// The result of a migration.
#pragma once

#include <cstdint>
#include <vector>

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

}  // namespace lilliput::rtm
