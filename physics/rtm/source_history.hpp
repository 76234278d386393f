// The source wavefield of a shot at each imaging level, from the last level to the first.
#pragma once

#include <vector>

#include "physics/rtm/snapshots.hpp"
#include "physics/rtm/wavefield.hpp"

namespace lilliput::rtm {

/// The levels form segments, and the snapshots of one are held at a time. Unless the plan says to
/// recompute, there is only one. Otherwise the others are run again, each from a checkpoint.
class SourceHistory {
 public:
  /// Runs the source to the last level. Later calls use `wave` only to recompute.
  SourceHistory(const Propagator& propagator, const Emitter& source, Wavefield& wave,
                Snapshots& snapshots);

  /// As `Snapshots::correlate`, at a level that is a positive multiple of the stride.
  void correlate(int level, const float* receiver_field, float* image, float* illumination);

 private:
  /// The wave must stand at the segment's start.
  void take_segment(int segment);

  const Propagator& propagator_;
  const Emitter& source_;
  Wavefield& wave_;
  Snapshots& snapshots_;
  int segment_steps_;
  int held_segment_ = 0;
  std::vector<Wavefield::Checkpoint> checkpoints_;  ///< at the start of each segment but the first
};

}  // namespace lilliput::rtm
