// A wave in motion, forwards or backwards in time.
#pragma once

#include "physics/rtm/passes.hpp"
#include "physics/rtm/replays.hpp"
#include "physics/rtm/work_done.hpp"

namespace lilliput::rtm {

/// Its calls are collective over the crew.
class Wavefield {
 public:
  /// At rest, at level 0.
  Wavefield(const Propagator& propagator, WorkDone& work, Timetable& timetable);

  /// Brings it to rest at a level.
  void restart(int level);

  /// Steps to a level, earlier or later. Throws RunError if the wave blows up.
  void run_to(int level, const Emitter& emitter);

  /// The most steps that one pass over memory takes while this box of the grid is active.
  [[nodiscard]] int steps_together(const Box& active) const { return passes_.most_steps(active); }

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
  /// Takes as many as go well together, and says how many. `sense` is 1, or -1 backwards in time.
  int take_steps(int most, int sense, const Emitter& emitter);

  /// Field 0 is p and 1 is q. Even and odd levels have an array each.
  [[nodiscard]] float* field(int number, int level) const;

  const Propagator& propagator_;
  WorkDone& work_;
  Array<float> state_;
  Array<int> blown_up_;
  Step step_;
  Passes passes_;
  Replays replays_;
  int level_ = 0;
  int unchecked_steps_ = 0;
};

}  // namespace lilliput::rtm
