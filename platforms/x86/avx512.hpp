// The pack's primitives for AVX-512. scalar/scalar.hpp says what each one does.
#pragma once

#include <immintrin.h>

#include <cstdint>

namespace lilliput::isa {

inline constexpr int lanes = 16;
inline constexpr const char* name = "AVX-512";

using Floats = float __attribute__((vector_size(64)));
using Ints = std::int32_t __attribute__((vector_size(64)));
using Shorts = std::int16_t __attribute__((vector_size(32)));
using Flags = __mmask16;

// The unmasked intrinsics start from an undefined vector, of which GCC 12 warns.
inline constexpr Flags every_lane = 0xffff;

inline Flags less(Floats a, Floats b) { return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ); }
inline Flags less_equal(Floats a, Floats b) { return _mm512_cmp_ps_mask(a, b, _CMP_LE_OQ); }
inline Flags equal(Floats a, Floats b) { return _mm512_cmp_ps_mask(a, b, _CMP_EQ_OQ); }
inline Flags less(Ints a, Ints b) { return _mm512_cmplt_epi32_mask(__m512i(a), __m512i(b)); }
inline Flags equal(Ints a, Ints b) { return _mm512_cmpeq_epi32_mask(__m512i(a), __m512i(b)); }

inline Flags flags_from_bits(std::uint32_t bits) { return static_cast<Flags>(bits); }
inline std::uint32_t bits_of(Flags flags) { return flags; }
inline Floats blend(Flags flags, Floats a, Floats b) { return _mm512_mask_blend_ps(flags, b, a); }

inline Floats min(Floats a, Floats b) { return _mm512_maskz_min_ps(every_lane, a, b); }
inline Floats max(Floats a, Floats b) { return _mm512_maskz_max_ps(every_lane, a, b); }
inline Floats fma(Floats a, Floats b, Floats c) { return _mm512_fmadd_ps(a, b, c); }
inline Floats sqrt(Floats x) { return _mm512_maskz_sqrt_ps(every_lane, x); }

inline Floats rint(Floats x) {
  return _mm512_maskz_roundscale_ps(every_lane, x, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
}

inline Floats floor(Floats x) {
  return _mm512_maskz_roundscale_ps(every_lane, x, _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC);
}

inline Floats rsqrt_estimate(Floats x) { return _mm512_maskz_rsqrt14_ps(every_lane, x); }
inline Floats reciprocal_estimate(Floats x) { return _mm512_maskz_rcp14_ps(every_lane, x); }
inline constexpr bool estimates_are_exact = false;

/// One instruction, where GCC 12 would make four.
inline Ints widen(Shorts x) { return Ints(_mm512_maskz_cvtepi16_epi32(every_lane, __m256i(x))); }

inline Floats gather(const float* table, Ints indices) {
  return _mm512_mask_i32gather_ps(Floats{}, every_lane, __m512i(indices), table, sizeof(float));
}

inline Floats permute(Floats values, Ints indices) {
  return _mm512_maskz_permutexvar_ps(every_lane, __m512i(indices), values);
}

/// One instruction, where GCC would make a general shuffle that also takes two more registers.
#define LILLIPUT_ISA_WINDOW
template <int Offset>
Floats window(Floats low, Floats high) {
  return Floats(_mm512_maskz_alignr_epi32(every_lane, __m512i(high), __m512i(low), Offset));
}

inline Ints load_big_endian(const void* bytes) {
  const __m512i reversed = _mm512_set4_epi32(0x0c0d0e0f, 0x08090a0b, 0x04050607, 0x00010203);
  return Ints(_mm512_shuffle_epi8(_mm512_loadu_si512(bytes), reversed));
}

}  // namespace lilliput::isa
