// Sums that do not depend on the order of their terms.
#pragma once

#include <cstdint>

#include "platforms/atomics.hpp"
#include "platforms/math.hpp"

namespace lilliput {

/// Numbers held as 64-bit multiples of 2^-FractionBits. Partial sums may wrap round; a result is
/// right if it lies below `limit` in size, as each term must.
template <int FractionBits>
struct FixedPoint {
  static constexpr double scale = static_cast<double>(std::int64_t{1} << FractionBits);
  static constexpr double limit = 0x1p63 / scale;

  /// Rounds to the nearest, so that `encode(-x)` is `-encode(x)`.
  template <class Real>
  LILLIPUT_INLINE static std::int64_t encode(Real value) {
    return nearest_integer(value * static_cast<Real>(scale));
  }

  template <class Real = double>
  LILLIPUT_INLINE static Real decode(std::int64_t value) {
    return static_cast<Real>(value) * static_cast<Real>(1 / scale);
  }

  template <class Real>
  LILLIPUT_INLINE static void add(std::int64_t* sum, Real term) {
    atomic_add(sum, encode(term));
  }
};

}  // namespace lilliput
