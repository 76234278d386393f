// The result of a migration.
#pragma once

#include <cstdint>
#include <vector>

#include "core/cell_box.hpp"

namespace lilliput::rtm {

/// What keeping the source wavefields took, over all shots.
struct SnapshotTraffic {
  std::uint64_t raw_bytes = 0;
  std::uint64_t stored_bytes = 0;  ///< after compression
  std::uint64_t disk_bytes = 0;    ///< written to scratch
  double stalled_seconds = 0;      ///< that the kernels waited for storage

  void operator+=(const SnapshotTraffic& more) {
    raw_bytes += more.raw_bytes;
    stored_bytes += more.stored_bytes;
    disk_bytes += more.disk_bytes;
    stalled_seconds += more.stalled_seconds;
  }
};

/// One rank's part of what one shot adds to a migration's sums.
struct ShotImage {
  struct Term {
    int bin;  ///< as `Bins` numbers them
    std::vector<float> values;
    double gain;
    int place;  ///< Stack::place_of them
  };

  CellBox box{};  ///< of the model's nodes, which each term fills
  std::vector<Term> terms;
};

struct Image {
  std::vector<float> stack;                   ///< shaped like the model
  std::vector<std::vector<float>> by_offset;  ///< the same for each class of ImageOptions::offsets
  SnapshotTraffic snapshots;
};

}  // namespace lilliput::rtm
