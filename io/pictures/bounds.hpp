#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

namespace lilliput::io {

/// The least and the greatest of the finite values offered.
struct Bounds {
  double low = std::numeric_limits<double>::infinity();
  double high = -low;

  void offer(double value) {
    if (!std::isfinite(value)) return;
    low = std::min(low, value);
    high = std::max(high, value);
  }
  [[nodiscard]] bool empty() const { return low > high; }
  [[nodiscard]] double width() const { return high - low; }
};

}  // namespace lilliput::io
