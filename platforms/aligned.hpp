// Loads and stores of vectors at addresses that are multiples of 16.
#pragma once

namespace lilliput {

#if defined(__POWER8_VECTOR__) && !defined(__POWER9_VECTOR__) && !defined(__clang__) && \
    !defined(LILLIPUT_SCALAR)

// lvx and stvx keep lanes in order, but reach only half of the registers. Left to itself, GCC often
// picks the other half, and then needs a mask, a load and a doubleword swap.
using Quadword = int __attribute__((vector_size(16), may_alias));

template <class Vector>
Vector load_aligned_vector(const void* address) {
  constexpr int count = sizeof(Vector) / 16;
  Quadword parts[count];
  for (int i = 0; i < count; ++i) {
    asm("lvx %0,%y1" : "=v"(parts[i]) : "Z"(static_cast<const Quadword*>(address)[i]));
  }
  Vector vector;
  __builtin_memcpy(&vector, parts, sizeof vector);
  return vector;
}

template <class Vector>
void store_aligned_vector(void* address, Vector vector) {
  constexpr int count = sizeof(Vector) / 16;
  Quadword parts[count];
  __builtin_memcpy(parts, &vector, sizeof vector);
  for (int i = 0; i < count; ++i) {
    asm("stvx %1,%y0" : "=Z"(static_cast<Quadword*>(address)[i]) : "v"(parts[i]));
  }
}

#else

template <class Vector>
Vector load_aligned_vector(const void* address) {
  Vector vector;
  __builtin_memcpy(&vector, address, sizeof vector);
  return vector;
}

template <class Vector>
void store_aligned_vector(void* address, Vector vector) {
  __builtin_memcpy(address, &vector, sizeof vector);
}

#endif

}  // namespace lilliput
