// Operations that move values between the lanes of packs.
#pragma once

#include <utility>

#include "platforms/pack.hpp"

namespace lilliput {

/// Lane i is table[indices[i]].
template <class T>
Pack<T> gather(const T* table, Ints indices) {
  if constexpr (std::is_same_v<T, float>) {
    return Floats::of(isa::gather(table, indices.vector));
  } else {
    return Pack<T>::generate([&](int lane) { return table[indices[lane]]; });
  }
}

/// Lane i is values[indices[i]]: a look-up in a table of `lanes` entries that stays in a register.
template <class T>
Pack<T> permute(Pack<T> values, Ints indices) {
  if constexpr (sizeof(T) == sizeof(float)) {
    return bit_cast<Pack<T>>(isa::permute(isa::Floats(values.vector), indices.vector));
  } else {
    return Pack<T>::generate([&](int lane) { return values[indices[lane]]; });
  }
}

namespace detail {

template <class Pattern, class T, int... Lane>
Pack<T> shuffle(Pack<T> a, Pack<T> b, std::integer_sequence<int, Lane...> /*lanes*/) {
#if defined(__clang__)
  return Pack<T>::of(__builtin_shufflevector(a.vector, b.vector, Pattern::source(Lane)...));
#else
  using Indices = decltype(a.vector < b.vector);
  return Pack<T>::of(__builtin_shuffle(a.vector, b.vector, Indices{Pattern::source(Lane)...}));
#endif
}

template <int Offset>
struct Window {
  static constexpr int source(int lane) { return lane + Offset; }
};

template <int Bits>
struct Partner {
  static constexpr int source(int lane) { return lane ^ Bits; }
};

}  // namespace detail

/// Lane i is element `Pattern::source(i)`, a constexpr function, of `a` followed by `b`.
template <class Pattern, class T>
Pack<T> shuffle(Pack<T> a, Pack<T> b) {
  return detail::shuffle<Pattern>(a, b, std::make_integer_sequence<int, lanes>{});
}

/// The pack that starts `Offset` lanes into `low` and ends in `high`: an unaligned load, in
/// registers.
template <int Offset, class T>
Pack<T> window(Pack<T> low, Pack<T> high) {
  static_assert(Offset >= 0 && Offset <= lanes);
#if defined(LILLIPUT_ISA_WINDOW)
  if constexpr (std::is_same_v<T, float> && Offset % lanes != 0)
    return Floats::of(isa::window<Offset>(low.vector, high.vector));
#endif
  return shuffle<detail::Window<Offset>>(low, high);
}

/// Lane i is lane i ^ Bits.
template <int Bits, class T>
Pack<T> exchange(Pack<T> values) {
  static_assert(Bits >= 0 && Bits < lanes);
  return shuffle<detail::Partner<Bits>>(values, values);
}

/// Combines all lanes by halving, always in the same order.
template <int Distance = lanes / 2, class T, class Combine>
T reduce(Pack<T> values, Combine combine) {
  if constexpr (Distance == 0) {
    return values[0];
  } else {
    return reduce<Distance / 2>(combine(values, exchange<Distance>(values)), combine);
  }
}

template <class T>
T sum(Pack<T> values) {
  return reduce(values, [](Pack<T> a, Pack<T> b) { return a + b; });
}

template <class T>
T largest(Pack<T> values) {
  return reduce(values, [](Pack<T> a, Pack<T> b) { return max(a, b); });
}

}  // namespace lilliput
