// One pass over an earth model: checks its values and finds their extremes.
#pragma once

#include <cstddef>
#include <limits>
#include <vector>

#include "physics/rtm/earth_model.hpp"

namespace lilliput::rtm {

struct Range {
  float low = std::numeric_limits<float>::infinity();
  float high = -std::numeric_limits<float>::infinity();

  void cover(const Range& other) { *this = {min(low, other.low), max(high, other.high)}; }
};

struct EarthSummary {
  Range vp;
  Range epsilon{0, 0};
  Range delta{0, 0};
  float slowest = std::numeric_limits<float>::infinity();  ///< m/s, in any direction
  std::vector<float> fastest_by_depth;
  std::size_t clamped_cells = 0;  ///< where delta is above epsilon
};

/// Throws an InputError that names the first bad value and its node.
EarthSummary summarise(const EarthModel& earth);

}  // namespace lilliput::rtm
