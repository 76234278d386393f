#include "physics/rtm/source_history.hpp"

namespace lilliput::rtm {

SourceHistory::SourceHistory(const Propagator& propagator, const Emitter& source, Wavefield& wave,
                             Snapshots& snapshots)
    : propagator_(propagator),
      source_(source),
      wave_(wave),
      snapshots_(snapshots),
      segment_steps_(propagator.plan.snapshots_per_segment * propagator.clock.stride) {
  const int last = (propagator.clock.steps - 1) / segment_steps_;
  for (int segment = 1; segment <= last; ++segment) {
    wave.run_to(segment * segment_steps_, source);
    checkpoints_.push_back(wave.save());
  }
  take_segment(last);
}

void SourceHistory::correlate(int level, const float* receiver_field, float* image,
                              float* illumination) {
  const int segment = (level - 1) / segment_steps_;
  if (segment != held_segment_) {
    if (segment == 0) {
      wave_.restart(0);
    } else {
      wave_.restore(checkpoints_[segment - 1]);
    }
    take_segment(segment);
  }
  const int snapshot = (level - 1) % segment_steps_ / propagator_.clock.stride;
  snapshots_.correlate(snapshot, receiver_field, image, illumination);
}

void SourceHistory::take_segment(int segment) {
  const Clock& clock = propagator_.clock;
  const int end = min((segment + 1) * segment_steps_, clock.steps);
  snapshots_.restart(propagator_);
  for (int level = segment * segment_steps_ + clock.stride; level <= end; level += clock.stride) {
    wave_.run_to(level, source_);
    snapshots_.take(level, wave_.pressure());
  }
  wave_.finish();
  held_segment_ = segment;
}

}  // namespace lilliput::rtm
