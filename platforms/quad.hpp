// Four numbers in one GPU thread, with the operators of a host's pack, so that one formula serves
// both. They move as one 16-byte access.
#pragma once

#include <cstdint>

#include "platforms/math.hpp"

namespace lilliput {

template <class T>
struct alignas(4 * sizeof(T)) Quad {
  T lane[4];

  Quad() = default;
  /// Implicit, so that formulas may mix quads and numbers.
  LILLIPUT_INLINE Quad(T value) : lane{value, value, value, value} {}
  LILLIPUT_INLINE Quad(T a, T b, T c, T d) : lane{a, b, c, d} {}
  /// Converts each lane as a cast would.
  template <class Other>
  LILLIPUT_INLINE explicit Quad(const Quad<Other>& other)
      : Quad(static_cast<T>(other[0]), static_cast<T>(other[1]), static_cast<T>(other[2]),
             static_cast<T>(other[3])) {}

  LILLIPUT_INLINE T operator[](int index) const { return lane[index]; }

  friend LILLIPUT_INLINE Quad operator+(const Quad& a, const Quad& b) {
    return {a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3]};
  }
  friend LILLIPUT_INLINE Quad operator-(const Quad& a, const Quad& b) {
    return {a[0] - b[0], a[1] - b[1], a[2] - b[2], a[3] - b[3]};
  }
  friend LILLIPUT_INLINE Quad operator*(const Quad& a, const Quad& b) {
    return {a[0] * b[0], a[1] * b[1], a[2] * b[2], a[3] * b[3]};
  }
  friend LILLIPUT_INLINE Quad operator&(const Quad& a, T mask) {
    return {a[0] & mask, a[1] & mask, a[2] & mask, a[3] & mask};
  }
  friend LILLIPUT_INLINE Quad operator<<(const Quad& a, int bits) { return a * Quad(T{1} << bits); }
  LILLIPUT_INLINE Quad& operator+=(const Quad& other) { return *this = *this + other; }
};

template <class T>
LILLIPUT_INLINE Quad<T> max(const Quad<T>& a, const Quad<T>& b) {
  return {max(a[0], b[0]), max(a[1], b[1]), max(a[2], b[2]), max(a[3], b[3])};
}

/// The quad that starts `Offset` lanes into `low` and ends in `high`.
template <int Offset, class T>
LILLIPUT_INLINE Quad<T> window(const Quad<T>& low, const Quad<T>& high) {
  const T both[8] = {low[0], low[1], low[2], low[3], high[0], high[1], high[2], high[3]};
  return {both[Offset], both[Offset + 1], both[Offset + 2], both[Offset + 3]};
}

}  // namespace lilliput
