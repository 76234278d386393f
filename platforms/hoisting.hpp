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

}  // namespace lilliput
