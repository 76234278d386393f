// Atomic operations on integers, in global or shared memory. There are none for floats: their sums
// would depend on the order of arrival.
#pragma once

#include <cstdint>
#include <type_traits>

#include "platforms/math.hpp"

namespace lilliput {

/// Adds to a 32- or 64-bit integer, wrapping round, and gives its value from before.
template <class T>
LILLIPUT_INLINE T atomic_add(T* target, std::common_type_t<T> value) {
  static_assert(std::is_integral_v<T> && sizeof(T) >= 4);
#if defined(__CUDA_ARCH__)
  using Word = std::conditional_t<sizeof(T) == 8, unsigned long long, unsigned>;
  return static_cast<T>(atomicAdd(reinterpret_cast<Word*>(target), static_cast<Word>(value)));
#else
  return __atomic_fetch_add(target, value, __ATOMIC_RELAXED);
#endif
}

/// For 32-bit integers, as are `atomic_min` and `atomic_or`.
template <class T>
LILLIPUT_INLINE void atomic_max(T* target, std::common_type_t<T> value) {
#if defined(__CUDA_ARCH__)
  atomicMax(target, value);
#else
  T seen = __atomic_load_n(target, __ATOMIC_RELAXED);
  while (seen < value && !__atomic_compare_exchange_n(target, &seen, value, true, __ATOMIC_RELAXED,
                                                      __ATOMIC_RELAXED)) {
  }
#endif
}

template <class T>
LILLIPUT_INLINE void atomic_min(T* target, std::common_type_t<T> value) {
#if defined(__CUDA_ARCH__)
  atomicMin(target, value);
#else
  T seen = __atomic_load_n(target, __ATOMIC_RELAXED);
  while (value < seen && !__atomic_compare_exchange_n(target, &seen, value, true, __ATOMIC_RELAXED,
                                                      __ATOMIC_RELAXED)) {
  }
#endif
}

template <class T>
LILLIPUT_INLINE void atomic_or(T* target, std::common_type_t<T> bits) {
#if defined(__CUDA_ARCH__)
  atomicOr(target, bits);
#else
  __atomic_fetch_or(target, bits, __ATOMIC_RELAXED);
#endif
}

}  // namespace lilliput
