// Fourier transforms in place, for any value type. The forward one leaves its waves in
// digit-reversed order and the inverse takes them so: a convolution never needs them sorted.
#pragma once

#include <vector>

#include "physics/md/device/vector.hpp"

namespace lilliput::md {

template <class V>
struct alignas(std::is_arithmetic_v<V> ? 2 * sizeof(V) : alignof(V)) Complex {
  V re, im;

  LILLIPUT_INLINE Complex operator+(const Complex& b) const { return {re + b.re, im + b.im}; }
  LILLIPUT_INLINE Complex operator-(const Complex& b) const { return {re - b.re, im - b.im}; }
  LILLIPUT_INLINE Complex operator*(const V& factor) const { return {re * factor, im * factor}; }
  LILLIPUT_INLINE Complex conjugate() const { return {re, -im}; }
  LILLIPUT_INLINE V norm() const { return re * re + im * im; }

  /// Times -i, or times i.
  template <bool Forward>
  LILLIPUT_INLINE Complex quarter_turned() const {
    return Forward ? Complex{im, -re} : Complex{-im, re};
  }

  template <class Real>
  LILLIPUT_INLINE Complex turned(const Complex<Real>& by) const {
    return {re * by.re - im * by.im, re * by.im + im * by.re};
  }
};

/// The transform of `Radix` values. `roots[k * stride]` is exp(-2 pi i k / Radix).
template <int Radix, bool Forward, class V, class Real>
LILLIPUT_INLINE void butterfly(Complex<V>* x, const Complex<Real>* roots, int stride) {
  if constexpr (Radix % 2 == 0) {
    constexpr int half = Radix / 2;
    Complex<V> even[half];
    Complex<V> odd[half];
    LILLIPUT_UNROLL
    for (int k = 0; k < half; ++k) {
      even[k] = x[k] + x[k + half];
      odd[k] = x[k] - x[k + half];
      const Complex<V> turned = odd[k].template quarter_turned<Forward>();
      if (4 * k == Radix) odd[k] = turned;
      if (8 * k == Radix) odd[k] = (turned + odd[k]) * V(Real(0.70710678118654752));
      if (8 * k == 3 * Radix) odd[k] = (turned - odd[k]) * V(Real(0.70710678118654752));
    }
    butterfly<half, Forward>(even, roots, 2 * stride);
    butterfly<half, Forward>(odd, roots, 2 * stride);
    LILLIPUT_UNROLL
    for (int k = 0; k < Radix; ++k) x[k] = k % 2 == 0 ? even[k / 2] : odd[k / 2];
  } else if constexpr (Radix > 1) {
    constexpr int half = Radix / 2;
    const Complex<V> first = x[0];
    Complex<V> sums[half];
    Complex<V> differences[half];
    LILLIPUT_UNROLL
    for (int k = 0; k < half; ++k) {
      sums[k] = x[k + 1] + x[Radix - 1 - k];
      differences[k] = x[k + 1] - x[Radix - 1 - k];
      x[0] = x[0] + sums[k];
    }
    LILLIPUT_UNROLL
    for (int wave = 1; wave <= half; ++wave) {
      Complex<V> cosines = first;
      Complex<V> sines{V(0), V(0)};
      LILLIPUT_UNROLL
      for (int k = 0; k < half; ++k) {
        const Complex<Real> root = roots[(k + 1) * wave % Radix * stride];
        cosines = cosines + sums[k] * V(root.re);
        sines = sines - differences[k] * V(root.im);
      }
      x[wave] = cosines + sines.template quarter_turned<Forward>();
      x[Radix - wave] = cosines - sines.template quarter_turned<Forward>();
    }
  }
}

/// One pass over a transform: within each of `blocks` runs, it combines values `span` apart.
struct Pass {
  int radix, span, blocks;
};

/// The butterfly at `offset` within a run. `at(k)` is a reference to its kth value, and `roots`
/// are those of the whole transform.
template <int Radix, bool Forward, class Real, class At>
LILLIPUT_INLINE void combine(const Pass& pass, int offset, const Complex<Real>* roots,
                             const At& at) {
  std::remove_reference_t<decltype(at(0))> x[Radix];
  const auto twiddle = [&] {
    if (pass.span == 1) return;
    LILLIPUT_UNROLL
    for (int k = 1; k < Radix; ++k) {
      const Complex<Real> root = roots[k * offset * pass.blocks];
      x[k] = x[k].turned(Forward ? root : root.conjugate());
    }
  };
  LILLIPUT_UNROLL
  for (int k = 0; k < Radix; ++k) x[k] = at(k);
  if (!Forward) twiddle();
  butterfly<Radix, Forward>(x, roots, pass.span * pass.blocks);
  if (Forward) twiddle();
  LILLIPUT_UNROLL
  for (int k = 0; k < Radix; ++k) at(k) = x[k];
}

inline constexpr int largest_radix = 8;

template <class Run>
LILLIPUT_INLINE void with_radix(int radix, const Run& run) {
  switch (radix) {
    case 8:
      return run(std::integral_constant<int, 8>{});
    case 4:
      return run(std::integral_constant<int, 4>{});
    case 2:
      return run(std::integral_constant<int, 2>{});
    case 3:
      return run(std::integral_constant<int, 3>{});
    case 5:
      return run(std::integral_constant<int, 5>{});
    default:
      return run(std::integral_constant<int, 7>{});
  }
}

/// Two real sequences travel as one complex one. These take its waves k and -k to their two waves
/// k, and back.
template <class V>
LILLIPUT_INLINE void untangle(Complex<V>& plus, Complex<V>& minus) {
  const Complex<V> first = (plus + minus.conjugate()) * V(0.5F);
  minus = ((plus - minus.conjugate()) * V(0.5F)).template quarter_turned<true>();
  plus = first;
}

template <class V>
LILLIPUT_INLINE void tangle(Complex<V>& first, Complex<V>& second) {
  const Complex<V> turned = second.template quarter_turned<false>();
  second = (first - turned).conjugate();
  first = first + turned;
}

/// Whether a size has no prime factor above `largest`.
bool has_small_factors(int size, int largest);

inline bool has_fast_transform(const Vec3<int>& size) {
  return has_small_factors(size.x, 7) && has_small_factors(size.y, 7) &&
         has_small_factors(size.z, 7);
}

/// The passes and tables for one size. A prime factor above 7 gets a pass of its own.
template <class Real>
struct FourierPlan {
  explicit FourierPlan(int size);

  std::vector<Pass> passes;
  std::vector<Complex<Real>> roots;  ///< exp(-2 pi i k / size)
  std::vector<int> place_of_wave, wave_at_place;
};

}  // namespace lilliput::md
