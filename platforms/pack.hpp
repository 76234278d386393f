// The host's SIMD type: `lanes` numbers that act as one. The CUDA compiler must not read this file.
#pragma once

#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

#include "platforms/aligned.hpp"
#include "platforms/math.hpp"

#if defined(LILLIPUT_SCALAR)
#include "platforms/scalar/scalar.hpp"
#elif defined(__AVX512F__) && defined(__AVX512DQ__) && defined(__AVX512BW__)
#include "platforms/x86/avx512.hpp"
#elif defined(__AVX2__) && defined(__FMA__)
#include "platforms/x86/avx2.hpp"
#elif defined(__POWER8_VECTOR__) && defined(__LITTLE_ENDIAN__)
#include "platforms/vsx/vsx.hpp"
#else
#include "platforms/scalar/scalar.hpp"
#endif

namespace lilliput {

/// The same for every element type, so that one mask fits them all.
inline constexpr int lanes = isa::lanes;

/// One truth value per lane.
struct Mask {
  isa::Flags flags;

  /// Lane i takes bit i.
  static Mask from_bits(std::uint32_t bits) { return {isa::flags_from_bits(bits)}; }
  std::uint32_t bits() const { return isa::bits_of(flags); }

  friend Mask operator&(Mask a, Mask b) { return {static_cast<isa::Flags>(a.flags & b.flags)}; }
  friend Mask operator|(Mask a, Mask b) { return {static_cast<isa::Flags>(a.flags | b.flags)}; }
  friend Mask operator!(Mask a) { return {static_cast<isa::Flags>(~a.flags)}; }
  friend bool any(Mask mask) { return mask.bits() != 0; }
  friend bool all(Mask mask) { return !any(!mask); }
};

/// `lanes` values of float, std::int32_t or double. The last is for reference runs and for sums:
/// its comparisons and functions go lane by lane.
template <class T>
struct Pack {
  // NOLINTNEXTLINE(modernize-use-using): GCC drops the attribute from a dependent alias.
  typedef T Vector __attribute__((vector_size(lanes * sizeof(T))));
  Vector vector;

  Pack() = default;
  /// Every lane takes the value. Implicit, so that formulas may mix packs and numbers.
  Pack(T value) : vector(value - Vector{}) {}
  /// Converts each lane as a cast would.
  template <class Other>
  explicit Pack(Pack<Other> other) : vector(__builtin_convertvector(other.vector, Vector)) {}

  static Pack of(Vector vector) {
    Pack pack;
    pack.vector = vector;
    return pack;
  }

  /// Lane i takes `value_of(i)`.
  template <class Function>
  static Pack generate(Function value_of) {
    return generate(value_of, std::make_integer_sequence<int, lanes>{});
  }

  /// Needs no more than T's own alignment, as does `store`.
  static Pack load(const T* values) { return of(*reinterpret_cast<const Unaligned*>(values)); }
  void store(T* values) const { *reinterpret_cast<Unaligned*>(values) = vector; }

  /// For addresses that are multiples of 16. POWER8 then needs no swap to put lanes in order.
  static Pack load_aligned(const T* values) { return of(load_aligned_vector<Vector>(values)); }
  /// The same for packs that a hot loop keeps in memory.
  static Pack load(const Pack& kept) { return of(load_aligned_vector<Vector>(&kept)); }
  void store(Pack& kept) const { store_aligned_vector(&kept, vector); }

  T operator[](int lane) const { return vector[lane]; }

  friend Pack operator-(Pack a) { return of(-a.vector); }
  friend Pack operator+(Pack a, Pack b) { return of(a.vector + b.vector); }
  friend Pack operator-(Pack a, Pack b) { return of(a.vector - b.vector); }
  friend Pack operator*(Pack a, Pack b) { return of(a.vector * b.vector); }
  friend Pack operator/(Pack a, Pack b) { return of(a.vector / b.vector); }
  friend Pack operator&(Pack a, Pack b) { return of(a.vector & b.vector); }
  friend Pack operator|(Pack a, Pack b) { return of(a.vector | b.vector); }
  friend Pack operator^(Pack a, Pack b) { return of(a.vector ^ b.vector); }
  friend Pack operator<<(Pack a, int bits) { return of(a.vector << bits); }
  friend Pack operator>>(Pack a, int bits) { return of(a.vector >> bits); }
  Pack& operator+=(Pack other) { return *this = *this + other; }
  Pack& operator-=(Pack other) { return *this = *this - other; }
  Pack& operator*=(Pack other) { return *this = *this * other; }

  friend Mask operator<(Pack a, Pack b) {
    if constexpr (is_double) {
      return where([&](int lane) { return a[lane] < b[lane]; });
    } else {
      return {isa::less(a.vector, b.vector)};
    }
  }

  friend Mask operator==(Pack a, Pack b) {
    if constexpr (is_double) {
      return where([&](int lane) { return a[lane] == b[lane]; });
    } else {
      return {isa::equal(a.vector, b.vector)};
    }
  }

  friend Mask operator<=(Pack a, Pack b) {
    if constexpr (std::is_same_v<T, float>) {
      return {isa::less_equal(a.vector, b.vector)};
    } else {
      return (a < b) | (a == b);
    }
  }

  friend Mask operator>(Pack a, Pack b) { return b < a; }
  friend Mask operator>=(Pack a, Pack b) { return b <= a; }
  friend Mask operator!=(Pack a, Pack b) { return !(a == b); }

  friend Pack select(Mask mask, Pack a, Pack b) {
    if constexpr (is_double) {
      return generate(
          [&, bits = mask.bits()](int i) { return (bits >> i & 1) != 0 ? a[i] : b[i]; });
    } else {
      return of(Vector(isa::blend(mask.flags, isa::Floats(a.vector), isa::Floats(b.vector))));
    }
  }

 private:
  // NOLINTNEXTLINE(modernize-use-using): as for Vector.
  typedef T Unaligned __attribute__((vector_size(lanes * sizeof(T)), aligned(alignof(T))));
  static constexpr bool is_double = std::is_same_v<T, double>;

  template <class Function, int... Lane>
  static Pack generate(Function value_of, std::integer_sequence<int, Lane...> /*lanes*/) {
    return of(Vector{static_cast<T>(value_of(Lane))...});
  }

  template <class Predicate>
  static Mask where(Predicate holds) {
    std::uint32_t bits = 0;
    for (int lane = 0; lane < lanes; ++lane) bits |= std::uint32_t{holds(lane)} << lane;
    return Mask::from_bits(bits);
  }
};

using Floats = Pack<float>;
using Ints = Pack<std::int32_t>;
using Doubles = Pack<double>;

inline Floats min(Floats a, Floats b) { return Floats::of(isa::min(a.vector, b.vector)); }
inline Floats max(Floats a, Floats b) { return Floats::of(isa::max(a.vector, b.vector)); }
inline Floats abs(Floats x) { return bit_cast<Floats>(bit_cast<Ints>(x) & 0x7fffffff); }
inline Floats sqrt(Floats x) { return Floats::of(isa::sqrt(x.vector)); }
inline Floats floor(Floats x) { return Floats::of(isa::floor(x.vector)); }
inline Floats rint(Floats x) { return Floats::of(isa::rint(x.vector)); }

/// a b + c, rounded once. The compiler fuses a * b + c too, but chooses which product.
inline Floats fma(Floats a, Floats b, Floats c) {
  return Floats::of(isa::fma(a.vector, b.vector, c.vector));
}

/// 1 / sqrt(x) for a normal x, to 2.5e-7. Newton: y' = y + y (1 - x y^2) / 2.
inline Floats rsqrt(Floats x) {
  const Floats y = Floats::of(isa::rsqrt_estimate(x.vector));
  if constexpr (isa::estimates_are_exact) return y;
  return fma(y * 0.5F, fma(-(x * y), y, 1.0F), y);
}

/// 1 / x for a normal x, to 2.5e-7. Newton: y' = y + y (1 - x y).
inline Floats reciprocal(Floats x) {
  const Floats y = Floats::of(isa::reciprocal_estimate(x.vector));
  if constexpr (isa::estimates_are_exact) return y;
  return fma(y, fma(-x, y, 1.0F), y);
}

inline Ints widen(Pack<std::int16_t> x) { return Ints::of(isa::widen(x.vector)); }
inline Ints min(Ints a, Ints b) { return Ints::of(a.vector < b.vector ? a.vector : b.vector); }
inline Ints max(Ints a, Ints b) { return Ints::of(a.vector > b.vector ? a.vector : b.vector); }

/// Applies a scalar function to each lane.
template <class T, class Function>
Pack<T> each_lane(Pack<T> x, Function function) {
  return Pack<T>::generate([&](int lane) { return function(x[lane]); });
}

inline Doubles min(Doubles a, Doubles b) { return select(a < b, a, b); }
inline Doubles max(Doubles a, Doubles b) { return select(a > b, a, b); }
inline Doubles abs(Doubles x) { return max(x, -x); }
inline Doubles reciprocal(Doubles x) { return 1.0 / x; }

inline Doubles sqrt(Doubles x) {
  return each_lane(x, [](double value) { return std::sqrt(value); });
}

inline Doubles floor(Doubles x) {
  return each_lane(x, [](double value) { return std::floor(value); });
}

inline Doubles rint(Doubles x) {
  return each_lane(x, [](double value) { return std::rint(value); });
}

inline Doubles fma(Doubles a, Doubles b, Doubles c) {
  return Doubles::generate([&](int lane) { return std::fma(a[lane], b[lane], c[lane]); });
}

inline Doubles rsqrt(Doubles x) { return 1.0 / sqrt(x); }

}  // namespace lilliput
