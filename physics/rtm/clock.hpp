// A shot's time levels: level n is at start + n dt, where the wavelet starts.
#pragma once

#include "physics/rtm/plan.hpp"

namespace lilliput::rtm {

struct Clock {
  /// `stride` is the plan's imaging stride in a migration. In modelling, where the plan has none,
  /// it is as long as the band lets receivers be left unread.
  Clock(const Plan& plan, const TimeAxis& record);

  /// Every `levels`th level, from the first to the last.
  [[nodiscard]] TimeAxis every(int levels) const {
    return {start, levels * dt, static_cast<std::size_t>(steps / levels) + 1};
  }
  [[nodiscard]] double duration() const { return steps * dt; }

  double start;
  double dt;
  double fade = 0;  ///< seconds run past the record, over which modelled traces are tapered
  int stride;
  int steps = 0;  ///< a multiple of the stride
};

}  // namespace lilliput::rtm
