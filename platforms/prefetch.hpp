#pragma once

#include "platforms/math.hpp"

namespace lilliput {

#if defined(__powerpc64__)
inline constexpr int cache_line_bytes = 128;
#else
inline constexpr int cache_line_bytes = 64;
#endif

/// Starts to bring an address into the cache: a host's first level, or a GPU's second.
LILLIPUT_INLINE void prefetch(const void* address) {
#if defined(__CUDA_ARCH__)
  asm volatile("prefetch.global.L2 [%0];" : : "l"(address));
#else
  __builtin_prefetch(address);
#endif
}

/// The same, into the first level on a GPU too.
LILLIPUT_INLINE void prefetch_nearest(const void* address) {
#if defined(__CUDA_ARCH__)
  asm volatile("prefetch.global.L1 [%0];" : : "l"(address));
#else
  prefetch(address);
#endif
}

}  // namespace lilliput
