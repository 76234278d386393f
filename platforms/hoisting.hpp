#pragma once

#include "platforms/math.hpp"

namespace lilliput {

/// Has a loop read these constants where it uses them. GCC would else load them all before the loop
/// and spill them, and on POWER8 each spill costs a doubleword swap. Other targets need nothing.
LILLIPUT_INLINE const float* read_at_each_use(const float* constants) {
#if defined(__POWER8_VECTOR__) && !defined(__POWER9_VECTOR__) && !defined(__CUDA_ARCH__)
  asm volatile("" : "+b"(constants));
#endif
  return constants;
}

/// Hides how an offset grows in a loop. GCC would else keep a pointer for each of the dozens of
/// rows that a stencil reads, and advance them all, in memory.
inline Index hidden(Index offset) {
  asm("" : "+r"(offset));
  return offset;
}

}  // namespace lilliput
