// Kernels written for blocks of threads and their warps. A GPU runs them as they stand. A host
// emulates them, slowly, so that they can be tested anywhere.
//
//   for_each_block<Threads, BlocksPerMultiprocessor, Shared>(exec, "label", blocks,
//       KOKKOS_LAMBDA(Block block, Shared& shared) { ... });
//
// `Shared` is a trivial struct of at most 48 KiB, with no initial value, or `NothingShared`. Every
// lane of a warp that has not returned must take part in each `warp::` call.
#pragma once

#include <cstdint>
#include <string>

#include "platforms/atomics.hpp"
#include "platforms/kokkos.hpp"

#if defined(KOKKOS_ENABLE_CUDA)
#include "platforms/cuda/block.hpp"
#else
#include "platforms/host/block.hpp"
#endif

namespace lilliput {

struct NothingShared {};

/// Four floats that move as one 16-byte access.
struct alignas(16) Float4 {
  float x, y, z, w;
};

namespace warp {

template <class T, class Move>
LILLIPUT_INLINE T word_by_word(T value, Move move) {
  constexpr int count = sizeof(T) / sizeof(std::uint32_t);
  struct Words {
    std::uint32_t word[count];
  };
  auto words = bit_cast<Words>(value);
  LILLIPUT_UNROLL
  for (int i = 0; i < count; ++i) words.word[i] = move(words.word[i]);
  return bit_cast<T>(words);
}

/// The value that lane `source` (modulo 32) offers. T is any trivial type made of 32-bit words.
template <class T>
LILLIPUT_INLINE T shuffle(T value, int source) {
  return word_by_word(value, [=](std::uint32_t word) { return shuffle_word(word, source); });
}

/// The value that lane `lane() ^ bits` offers.
template <class T>
LILLIPUT_INLINE T shuffle_xor(T value, int bits) {
  return word_by_word(value, [=](std::uint32_t word) { return shuffle_word_xor(word, bits); });
}

LILLIPUT_INLINE bool any(bool condition) { return ballot(condition) != 0; }
LILLIPUT_INLINE bool all(bool condition) { return ballot(!condition) == 0; }

/// The bits of the lanes before this one.
LILLIPUT_INLINE std::uint32_t earlier_lanes() { return (1U << lane()) - 1; }

/// Combines each aligned group of `Width` lanes, always in the same order; all of them get the
/// result.
template <int Width = size, class T, class Combine>
LILLIPUT_INLINE T reduce(T value, Combine combine) {
  LILLIPUT_UNROLL
  for (int bit = 1; bit < Width; bit *= 2) value = combine(value, shuffle_xor(value, bit));
  return value;
}

template <int Width = size, class T>
LILLIPUT_INLINE T sum(T value) {
  return reduce<Width>(value, [](T a, T b) { return a + b; });
}

template <int Width = size, class T>
LILLIPUT_INLINE T largest(T value) {
  return reduce<Width>(value, [](T a, T b) { return max(a, b); });
}

template <int Width = size, class T>
LILLIPUT_INLINE T smallest(T value) {
  return reduce<Width>(value, [](T a, T b) { return min(a, b); });
}

/// The sum over this lane and those before it.
template <class T>
LILLIPUT_INLINE T running_sum(T value) {
  LILLIPUT_UNROLL
  for (int distance = 1; distance < size; distance *= 2) {
    const T earlier = shuffle(value, lane() - distance);
    if (lane() >= distance) value += earlier;
  }
  return value;
}

}  // namespace warp
}  // namespace lilliput
