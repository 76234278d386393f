#pragma once

#include "platforms/math.hpp"

namespace lilliput {
namespace detail {

/// To GCC a prefetch has no effect, and it drops the calls to a function that does nothing else.
template <int ToWrite, int Locality>
inline void prefetch(const void* address) {
  __builtin_prefetch(address, ToWrite, Locality);
  asm volatile("");
}

}  // namespace detail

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
  detail::prefetch<0, 3>(address);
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

/// For hosts only: a line that is to be written, and one that is not needed at once.
inline void prefetch_to_write(const void* address) { detail::prefetch<1, 3>(address); }
inline void prefetch_far(const void* address) { detail::prefetch<0, 2>(address); }

}  // namespace lilliput
