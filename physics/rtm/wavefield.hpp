// A wave in motion, forwards or backwards in time.
#pragma once

#include <optional>

#include "physics/rtm/points.hpp"
#include "physics/rtm/work_done.hpp"

namespace lilliput::rtm {

class Wavefield {
 public:
  /// At rest, at level 0.
  Wavefield(const Propagator& propagator, WorkDone& work);

  /// Brings it to rest at a level.
  void restart(int level);

  /// Steps to a level, earlier or later. Throws RunError if the wave blows up.
  void run_to(int level, const Emitter& emitter);

  /// Waits for the steps so far. Throws RunError if the wave has blown up.
  void finish();

  [[nodiscard]] const float* pressure() const { return field(0, level_); }

  struct Checkpoint {
    int level;
    Array<float> state;
  };
  [[nodiscard]] Checkpoint save() const;
  void restore(const Checkpoint& checkpoint);

  /// Room for one field, which spoils the wave.
  [[nodiscard]] float* spare_room() const { return state_.data(); }

 private:
  void step_to(int level, const Emitter& emitter);

  /// Field 0 is p and 1 is q. Even and odd levels have an array each.
  [[nodiscard]] float* field(int number, int level) const;

  const Propagator& propagator_;
  WorkDone& work_;
  Array<float> state_;
  Array<int> blown_up_;
  Step step_;
  int level_ = 0;
  int unchecked_steps_ = 0;
};

}  // namespace lilliput::rtm
