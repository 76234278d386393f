// Scalar arithmetic under the names that packs use, so that one formula serves both.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>
#include <type_traits>

#if defined(__CUDACC__)
#define LILLIPUT_INLINE __host__ __device__ __forceinline__
#define LILLIPUT_UNROLL _Pragma("unroll")
#define LILLIPUT_NO_UNROLL _Pragma("unroll 1")
#define LILLIPUT_INDEPENDENT
#else
/// A function that host and device code may call, always inlined.
#define LILLIPUT_INLINE inline __attribute__((always_inline))
/// Unrolls the next loop, whose trip count is a constant, so that its arrays stay in registers.
#define LILLIPUT_UNROLL _Pragma("GCC unroll 64")
#define LILLIPUT_NO_UNROLL _Pragma("GCC unroll 1")
/// Promises that no pass of the next loop touches what another writes.
#define LILLIPUT_INDEPENDENT _Pragma("omp simd")
#endif

/// A host function that holds a hot loop. It keeps its name, by which ci/ finds its machine code.
#define LILLIPUT_HOT_LOOP __attribute__((noinline, flatten, hot))

namespace lilliput {

/// Wide enough for grids beyond 2^31 cells.
using Index = std::int64_t;

inline constexpr double pi = 3.14159265358979323846;

template <class T>
using Scalar = std::enable_if_t<std::is_arithmetic_v<T>, T>;

template <class To, class From>
LILLIPUT_INLINE To bit_cast(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(static_cast<void*>(&to), &from, sizeof to);
  return to;
}

template <class T>
LILLIPUT_INLINE Scalar<T> select(bool condition, T if_true, T if_false) {
  return condition ? if_true : if_false;
}

template <class T>
LILLIPUT_INLINE constexpr Scalar<T> min(T a, T b) {
  return b < a ? b : a;
}

template <class T>
LILLIPUT_INLINE constexpr Scalar<T> max(T a, T b) {
  return a < b ? b : a;
}

/// The number of groups of `size` that hold `count` items.
template <class T>
LILLIPUT_INLINE constexpr T divide_up(T count, std::common_type_t<T> size) {
  return (count + size - 1) / size;
}

template <class T>
LILLIPUT_INLINE constexpr T round_up(T count, std::common_type_t<T> size) {
  return divide_up(count, size) * size;
}

using std::abs;
using std::floor;
using std::fma;
using std::rint;
using std::sqrt;

/// 1 / sqrt(x) within two units in the last place, for a normal x.
LILLIPUT_INLINE float rsqrt(float x) {
#if defined(__CUDA_ARCH__)
  float result;
  asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(x));
  return result;
#else
  return 1 / std::sqrt(x);
#endif
}

LILLIPUT_INLINE double rsqrt(double x) { return 1 / std::sqrt(x); }

/// 1 / x within two units in the last place, for a normal x.
LILLIPUT_INLINE float reciprocal(float x) {
#if defined(__CUDA_ARCH__)
  float result;
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(x));
  return result;
#else
  return 1 / x;
#endif
}

LILLIPUT_INLINE double reciprocal(double x) { return 1 / x; }

/// One instruction on x86 and on GPUs. Ties go to the even number.
LILLIPUT_INLINE std::int64_t nearest_integer(float x) { return llrintf(x); }
LILLIPUT_INLINE std::int64_t nearest_integer(double x) { return llrint(x); }

LILLIPUT_INLINE int count_bits(std::uint32_t bits) {
#if defined(__CUDA_ARCH__)
  return __popc(bits);
#else
  return __builtin_popcount(bits);
#endif
}

/// The position of the lowest bit that is set. There must be one.
LILLIPUT_INLINE int lowest_bit(std::uint32_t bits) {
#if defined(__CUDA_ARCH__)
  return __ffs(bits) - 1;
#else
  return __builtin_ctz(bits);
#endif
}

}  // namespace lilliput
