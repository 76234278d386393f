// A wave in motion, forwards or backwards in time.
#pragma once

#include <vector>

#include "core/halo_exchange.hpp"
#include "core/timetable.hpp"
#include "physics/rtm/points.hpp"
#include "physics/rtm/work_done.hpp"

namespace lilliput::rtm {

/// With its diagonals, which a receiver between the nodes may need.
HaloExchange::Shape halo_shape(const Domain& domain, int fields);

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
  [[nodiscard]] int steps_together(const Box& active) const;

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
  /// One step from a level to the next.
  struct Move {
    Step step;
    const Emitter& emitter;
    int from, to;
    Box cells;  ///< this rank's active ones
  };

  /// Takes as many as go well together, and says how many. `sense` is 1, or -1 backwards in time.
  int take_steps(int most, int sense, const Emitter& emitter);
  void take_one(const Move& move);
  void take_two(const std::vector<Move>& moves);
  /// Each move within its limits. `work` is about where the active cells are.
  void update_in_tiles(const std::vector<Move>& moves, const Box& work,
                       const std::vector<Box>& limits) const;
  void update_rim(const Move& move, const Box& inner) const;
  void update(const Move& move, const Box& box) const;
  void emit(const Move& move, const Box& box, bool inside) const;
  void mirror(const Move& move, const Box& within) const;

  void send_rim(const Move& move);
  bool has_arrived();
  void await_halos(const Move& move);
  /// The cells of the whole grid whose values at a level other ranks may read.
  [[nodiscard]] Box needed_at(int level) const;

  /// Field 0 is p and 1 is q. Even and odd levels have an array each.
  [[nodiscard]] float* field(int number, int level) const;

  const Propagator& propagator_;
  WorkDone& work_;
  Timetable& timetable_;
  Array<float> state_;
  Array<int> blown_up_;
  Step step_;
  HaloExchange halos_;
  Box interior_;
  bool has_rim_;
  int level_ = 0;
  int unchecked_steps_ = 0;
};

}  // namespace lilliput::rtm
