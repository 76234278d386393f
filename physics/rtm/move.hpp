// One step of a wave from a level to the next, which may be taken a box at a time.
#pragma once

#include "physics/rtm/points.hpp"

namespace lilliput::rtm {

/// The boxes of its calls count as the layout does. For any cell, they come in this order.
struct Move {
  /// Only its active cells.
  void update(const Box& box) const;
  /// Inside the box, or outside it.
  void emit(const Box& box, bool inside) const;
  /// Fills the halo above a free surface with the odd image of the cells below.
  void mirror(const Box& within) const;

  /// This rank's active cells.
  [[nodiscard]] Box cells() const { return propagator.domain.own(active); }

  const Propagator& propagator;
  const Emitter& emitter;
  Step step;
  int from, to;
  Box active;  ///< of the whole grid
};

}  // namespace lilliput::rtm
