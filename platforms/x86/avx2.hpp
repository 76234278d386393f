// The pack's primitives for AVX2 with FMA. scalar/scalar.hpp says what each one does.
#pragma once

#include <immintrin.h>

#include <cstdint>

namespace lilliput::isa {

inline constexpr int lanes = 8;
inline constexpr const char* name = "AVX2";

using Floats = float __attribute__((vector_size(32)));
using Ints = std::int32_t __attribute__((vector_size(32)));
using Shorts = std::int16_t __attribute__((vector_size(16)));
using Flags = Ints;

inline Flags less(Floats a, Floats b) { return Flags(_mm256_cmp_ps(a, b, _CMP_LT_OQ)); }
inline Flags less_equal(Floats a, Floats b) { return Flags(_mm256_cmp_ps(a, b, _CMP_LE_OQ)); }
inline Flags equal(Floats a, Floats b) { return Flags(_mm256_cmp_ps(a, b, _CMP_EQ_OQ)); }
inline Flags less(Ints a, Ints b) { return a < b; }
inline Flags equal(Ints a, Ints b) { return a == b; }

inline Flags flags_from_bits(std::uint32_t bits) {
  const Ints lane_bits = {1, 2, 4, 8, 16, 32, 64, 128};
  return (lane_bits & static_cast<std::int32_t>(bits)) == lane_bits;
}

inline std::uint32_t bits_of(Flags flags) { return _mm256_movemask_ps(Floats(flags)); }

// Written in logic, a blend with zero folds to one instruction.
inline Floats blend(Flags flags, Floats a, Floats b) {
  return Floats((flags & Ints(a)) | (~flags & Ints(b)));
}

inline Floats min(Floats a, Floats b) { return _mm256_min_ps(a, b); }
inline Floats max(Floats a, Floats b) { return _mm256_max_ps(a, b); }
inline Floats fma(Floats a, Floats b, Floats c) { return _mm256_fmadd_ps(a, b, c); }
inline Floats sqrt(Floats x) { return _mm256_sqrt_ps(x); }
inline Floats floor(Floats x) { return _mm256_floor_ps(x); }

inline Floats rint(Floats x) {
  return _mm256_round_ps(x, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
}

inline Floats rsqrt_estimate(Floats x) { return _mm256_rsqrt_ps(x); }
inline Floats reciprocal_estimate(Floats x) { return _mm256_rcp_ps(x); }
inline constexpr bool estimates_are_exact = false;

inline Ints widen(Shorts x) { return Ints(_mm256_cvtepi16_epi32(__m128i(x))); }

inline Floats gather(const float* table, Ints indices) {
  return _mm256_i32gather_ps(table, __m256i(indices), sizeof(float));
}

inline Floats permute(Floats values, Ints indices) {
  return _mm256_permutevar8x32_ps(values, __m256i(indices));
}

inline Ints load_big_endian(const void* bytes) {
  const Ints reversed = {0x00010203, 0x04050607, 0x08090a0b, 0x0c0d0e0f,
                         0x00010203, 0x04050607, 0x08090a0b, 0x0c0d0e0f};
  const __m256i words = _mm256_loadu_si256(static_cast<const __m256i*>(bytes));
  return Ints(_mm256_shuffle_epi8(words, __m256i(reversed)));
}

}  // namespace lilliput::isa
