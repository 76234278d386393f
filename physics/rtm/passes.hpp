// The order in which a rank goes through its cells, so that halos travel while it computes.
#pragma once

#include <vector>

#include "core/halo_exchange.hpp"
#include "core/timetable.hpp"
#include "physics/rtm/move.hpp"

namespace lilliput::rtm {

/// With its diagonals, which a receiver between the nodes may need.
HaloExchange::Shape halo_shape(const Domain& domain, int fields);

class Passes {
 public:
  Passes(const Propagator& propagator, Timetable& timetable);

  /// The most steps that one pass over memory takes while this box of the grid is active.
  [[nodiscard]] int most_steps(const Box& active) const;

  /// Takes successive moves in one pass. Collective over the crew, whose ranks may group the same
  /// moves differently.
  void take(const std::vector<Move>& moves);

 private:
  void take_one(const Move& move);
  void take_several(const std::vector<Move>& moves);
  /// Each move within its limits.
  void update_in_tiles(const std::vector<Move>& moves, const std::vector<Box>& limits);
  /// The cells that so many steps cannot reach from the halo.
  [[nodiscard]] Box within(int steps) const;

  void send_rim(const Move& move);
  bool has_arrived();
  void await_halos(const Move& move);
  /// The cells of the whole grid whose values at a level other ranks may read.
  [[nodiscard]] Box needed_at(int level) const;

  const Propagator& propagator_;
  Timetable& timetable_;
  HaloExchange halos_;
  Box all_;
  Box interior_;
  bool has_rim_;
};

}  // namespace lilliput::rtm
