// The pack's primitives for little-endian POWER8 and later. Element 0 lies at the lowest address,
// as the ELFv2 vector API has it. scalar/scalar.hpp says what each primitive does.
#pragma once

#include <altivec.h>
#undef vector
#undef bool
#undef pixel

#include <cstdint>

namespace lilliput::isa {

inline constexpr int lanes = 4;
inline constexpr const char* name = "VSX";

using Floats = float __attribute__((vector_size(16)));
using Ints = std::int32_t __attribute__((vector_size(16)));
using Shorts = std::int16_t __attribute__((vector_size(8)));
using Flags = Ints;
using Bytes = unsigned char __attribute__((vector_size(16)));

inline Flags less(Floats a, Floats b) { return Flags(vec_cmplt(a, b)); }
inline Flags less_equal(Floats a, Floats b) { return Flags(vec_cmple(a, b)); }
inline Flags equal(Floats a, Floats b) { return Flags(vec_cmpeq(a, b)); }
inline Flags less(Ints a, Ints b) { return Flags(vec_cmplt(a, b)); }
inline Flags equal(Ints a, Ints b) { return Flags(vec_cmpeq(a, b)); }

inline Flags flags_from_bits(std::uint32_t bits) {
  const Ints lane_bits = {1, 2, 4, 8};
  return equal(vec_and(vec_splats(static_cast<std::int32_t>(bits)), lane_bits), lane_bits);
}

// vbpermq numbers bits from the big end, and leaves its result in the high doubleword.
inline std::uint32_t bits_of(Flags flags) {
  using Doublewords = unsigned long long __attribute__((vector_size(16)));
  const Bytes sign_bits = {96,  64,  32,  0,   128, 128, 128, 128,
                           128, 128, 128, 128, 128, 128, 128, 128};
  return static_cast<std::uint32_t>(Doublewords(vec_vbpermq(Bytes(flags), sign_bits))[1]);
}

// Written in logic, a blend with zero folds to one instruction, and any other to xxsel.
inline Floats blend(Flags flags, Floats a, Floats b) {
  return Floats(((Ints(a) ^ Ints(b)) & flags) ^ Ints(b));
}

inline Floats min(Floats a, Floats b) { return vec_min(a, b); }
inline Floats max(Floats a, Floats b) { return vec_max(a, b); }
inline Floats fma(Floats a, Floats b, Floats c) { return vec_madd(a, b, c); }
inline Floats sqrt(Floats x) { return vec_sqrt(x); }
inline Floats floor(Floats x) { return vec_floor(x); }
inline Floats rint(Floats x) { return vec_rint(x); }

inline Floats rsqrt_estimate(Floats x) { return vec_rsqrte(x); }
inline Floats reciprocal_estimate(Floats x) { return vec_re(x); }
inline constexpr bool estimates_are_exact = false;

inline Ints widen(Shorts x) { return __builtin_convertvector(x, Ints); }

inline Floats gather(const float* table, Ints indices) {
  return Floats{table[indices[0]], table[indices[1]], table[indices[2]], table[indices[3]]};
}

inline Floats permute(Floats values, Ints indices) {
  const Bytes first_byte = {0, 0, 0, 0, 4, 4, 4, 4, 8, 8, 8, 8, 12, 12, 12, 12};
  const Bytes within_word = {0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3};
  const auto offsets = Bytes(indices << 2);
  return vec_perm(values, values, vec_perm(offsets, offsets, first_byte) + within_word);
}

// In big-endian element order the words read right but stand last to first.
inline Ints load_big_endian(const void* bytes) {
  return vec_reve(Ints(vec_xl_be(0, static_cast<const unsigned char*>(bytes))));
}

}  // namespace lilliput::isa
