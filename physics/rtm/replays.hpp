// Small shots that run side by side would wait for each other's launches, so their steps are
// recorded once and replayed. The kernels cover the whole grid, and take the level and the active
// box from a cue on the device. No bit changes.
#pragma once

#include <array>
#include <map>
#include <vector>

#include "physics/rtm/move.hpp"

namespace lilliput::rtm {

class Replays {
 public:
  /// In one call of `take`.
  static constexpr int most_steps = 12;

  explicit Replays(const Propagator& propagator);

  /// Whether the shot's steps with this emitter can be replayed, and gain by it.
  [[nodiscard]] bool suit(const Emitter& emitter) const;

  /// Takes successive moves.
  void take(const std::vector<Move>& moves);

 private:
  [[nodiscard]] Graph record(std::vector<Move> moves, bool emits) const;

  const Propagator& propagator_;
  Array<Box> active_;  ///< by level; empty if nothing is replayed
  Array<Cue> cues_;    ///< for each step of a replay
  Array<int> level_;   ///< at which the next replay starts
  int queued_level_ = -1;
  std::map<std::array<int, 4>, Graph> graphs_;
};

}  // namespace lilliput::rtm
