// The pack's primitives with one lane: the reference for every instruction set.
#pragma once

#include <cmath>
#include <cstdint>

namespace lilliput::isa {

inline constexpr int lanes = 1;
inline constexpr const char* name = "scalar";

using Floats = float __attribute__((vector_size(4)));
using Ints = std::int32_t __attribute__((vector_size(4)));
using Shorts = std::int16_t __attribute__((vector_size(2)));
/// One truth value per lane, with the operators &, | and ~.
using Flags = std::int32_t;

inline Flags less(Floats a, Floats b) { return -Flags{a[0] < b[0]}; }
inline Flags less_equal(Floats a, Floats b) { return -Flags{a[0] <= b[0]}; }
inline Flags equal(Floats a, Floats b) { return -Flags{a[0] == b[0]}; }
inline Flags less(Ints a, Ints b) { return -Flags{a[0] < b[0]}; }
inline Flags equal(Ints a, Ints b) { return -Flags{a[0] == b[0]}; }

/// Bit i is lane i. Higher bits are ignored going in, and zero coming out.
inline Flags flags_from_bits(std::uint32_t bits) { return -static_cast<Flags>(bits & 1); }
inline std::uint32_t bits_of(Flags flags) { return flags & 1; }

/// `a` where the flag is set, else `b`, bit for bit.
inline Floats blend(Flags flags, Floats a, Floats b) { return Floats{flags != 0 ? a[0] : b[0]}; }

inline Floats min(Floats a, Floats b) { return Floats{a[0] < b[0] ? a[0] : b[0]}; }
inline Floats max(Floats a, Floats b) { return Floats{a[0] > b[0] ? a[0] : b[0]}; }
inline Floats sqrt(Floats x) { return Floats{std::sqrt(x[0])}; }
inline Floats floor(Floats x) { return Floats{std::floor(x[0])}; }
/// The nearest whole number, ties to even.
inline Floats rint(Floats x) { return Floats{std::rint(x[0])}; }
/// a b + c, rounded once.
inline Floats fma(Floats a, Floats b, Floats c) { return Floats{std::fma(a[0], b[0], c[0])}; }

/// Estimates that are not exact have 11 good bits or more, so one Newton step completes them.
inline Floats rsqrt_estimate(Floats x) { return Floats{1 / std::sqrt(x[0])}; }
inline Floats reciprocal_estimate(Floats x) { return Floats{1 / x[0]}; }
inline constexpr bool estimates_are_exact = true;

/// Keeps the sign.
inline Ints widen(Shorts x) { return Ints{x[0]}; }

/// Lane i is table[indices[i]].
inline Floats gather(const float* table, Ints indices) { return Floats{table[indices[0]]}; }
/// Lane i is values[indices[i]].
inline Floats permute(Floats values, Ints /*indices*/) { return values; }

/// Each lane from four bytes, the most significant first.
inline Ints load_big_endian(const void* bytes) {
  const auto* byte = static_cast<const unsigned char*>(bytes);
  const std::uint32_t word = std::uint32_t{byte[0]} << 24 | byte[1] << 16 | byte[2] << 8 | byte[3];
  return Ints{static_cast<std::int32_t>(word)};
}

}  // namespace lilliput::isa
