// Normal deviates from random bits, for any value type and with no call or branch.
#pragma once

#include "physics/md/device/vector.hpp"

namespace lilliput::md {

/// From the 23 high bits of a random word: evenly spread within (0, 1), and symmetric about 1/2.
template <class V, class Int>
LILLIPUT_INLINE V open_unit(Int word) {
  return (V(word >> 9) + 0.5F) * 0x1p-23F + 0.5F;
}

/// With x = 2^n m and s = (m - 1) / (m + 1): ln x = n ln 2 + 2 (s + s^3 / 3 + ...).
template <class Int, class V>
LILLIPUT_INLINE V logarithm(V x) {
  constexpr int root_of_half = 0x3f3504f3;
  const Int offset = bit_cast<Int>(x) - root_of_half;
  const V m = bit_cast<V>((offset & 0x7fffff) + root_of_half);
  const V s = (m - 1.0F) * reciprocal(m + 1.0F);
  V series(0);
  LILLIPUT_UNROLL
  for (int n = 4; n >= 0; --n) series = series * (s * s) + 2.0F / static_cast<float>(2 * n + 1);
  return V(offset >> 23) * 0.69314718F + s * series;
}

/// Box and Muller's transform of two words. The angle is twice one of at most pi / 2.
template <class V, class Int>
LILLIPUT_INLINE void normal_pair(Int first, Int second, V& x, V& y) {
  const V radius = sqrt(logarithm<Int>(open_unit<V>(first)) * -2.0F);
  const V half = (open_unit<V>(second) - 0.5F) * static_cast<float>(pi);
  V sine(1);
  V cosine(1);
  LILLIPUT_UNROLL
  for (int n = 12; n > 0; n -= 2) {
    sine = V(1) - sine * (half * half) * (1 / static_cast<float>(n * (n + 1)));
    cosine = V(1) - cosine * (half * half) * (1 / static_cast<float>(n * (n - 1)));
  }
  sine *= half;
  x = radius * (cosine * cosine - sine * sine);
  y = radius * (sine * cosine * 2.0F);
}

template <class V, class Int>
LILLIPUT_INLINE Vec3<V> normal_vector(const Row<Int>& words) {
  Row<V> normal{};
  normal_pair(words.x, words.y, normal.x, normal.y);
  normal_pair(words.z, words.w, normal.z, normal.w);
  return xyz(normal);
}

}  // namespace lilliput::md
