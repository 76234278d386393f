// Functions that a GPU computes several times faster than the standard ones, by leaving out the
// special cases. The arguments must be normal numbers. Hosts use the standard ones.
#pragma once

#include <cmath>

#include "platforms/math.hpp"

namespace lilliput {

template <class V>
LILLIPUT_INLINE V quick_rsqrt(V x) {
  return rsqrt(x);
}

template <class V>
LILLIPUT_INLINE V quick_sqrt(V x) {
  return sqrt(x);
}

template <class V>
LILLIPUT_INLINE V quick_reciprocal(V x) {
  return reciprocal(x);
}

template <class Real>
LILLIPUT_INLINE Real quick_exp(Real x) {
  return std::exp(x);
}

#if defined(__CUDA_ARCH__)
// Each estimate has 20 good bits, and one step of third order completes it.

LILLIPUT_INLINE double quick_rsqrt(double x) {
  double y;
  asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(y) : "d"(x));
  const double error = fma(-x * y, y, 1.0);
  return fma(y * error, fma(error, 0.375, 0.5), y);
}

LILLIPUT_INLINE double quick_sqrt(double x) { return x * quick_rsqrt(x); }

LILLIPUT_INLINE double quick_reciprocal(double x) {
  double y;
  asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(y) : "d"(x));
  const double error = fma(-x, y, 1.0);
  return fma(y, fma(error, error, error), y);
}

LILLIPUT_INLINE float quick_exp(float x) { return __expf(x); }
#endif

}  // namespace lilliput
