// Blocks and warps on a host: each host thread takes whole blocks, and runs their threads as
// fibers.
#pragma once

#include <cstdint>
#include <cstring>
#include <memory>
#include <string>

#include "platforms/host/fibers.hpp"
#include "platforms/host_threads.hpp"
#include "platforms/kokkos.hpp"

namespace lilliput {
namespace warp {

inline constexpr int size = fibers::warp_size;

inline int lane() { return fibers::current_thread() % size; }

/// Orders the shared-memory accesses of this warp's lanes.
inline void sync() { fibers::meet_warp(0); }

/// Bit i is lane i's condition.
inline std::uint32_t ballot(bool condition) {
  const auto& offers = fibers::meet_warp(condition ? 1 : 0);
  std::uint32_t bits = 0;
  for (int i = 0; i < size; ++i) bits |= offers[i] << i;
  return bits;
}

inline std::uint32_t shuffle_word(std::uint32_t word, int source) {
  return fibers::meet_warp(word)[source & (size - 1)];
}

inline std::uint32_t shuffle_word_xor(std::uint32_t word, int bits) {
  return shuffle_word(word, lane() ^ bits);
}

}  // namespace warp

/// A thread's place in its launch.
struct Block {
  int index;   ///< of the block
  int thread;  ///< within the block

  int lane() const { return thread % warp::size; }
  int warp() const { return thread / warp::size; }
  /// Waits for every thread of the block that has not returned.
  void sync() const { fibers::meet_block(); }
};

/// Reads 2, 4, 8 or 16 aligned bytes that nothing writes during the launch.
template <class T>
T load_constant(const T* address) {
  return *address;
}

/// The same, but the compiler may not put it off beyond a barrier.
template <class T>
T load_in_order(const T* address) {
  return *address;
}

/// Reads what will not be read again soon, so that the cache need not keep it.
template <class T>
T load_once(const T* address) {
  return *address;
}

template <class T>
void store_once(T* address, const T& value) {
  *address = value;
}

template <int Threads, int BlocksPerMultiprocessor, class Shared, class Kernel>
void for_each_block(const Exec& /*exec*/, const std::string& label, int blocks,
                    const Kernel& kernel) {
  static_assert(Threads % warp::size == 0 && sizeof(Shared) <= 45 * std::size_t{1024},
                "Kokkos takes the rest of a block's 48 KiB");
  share_among_threads(label, blocks, [&](Index first, Index end) {
    const auto shared = std::make_unique<Shared>();
    for (auto index = static_cast<int>(first); index < end; ++index) {
      std::memset(static_cast<void*>(shared.get()), 0xff, sizeof(Shared));  // NaN until written
      fibers::run_block(Threads, [&](int thread) { kernel(Block{index, thread}, *shared); });
    }
  });
}

}  // namespace lilliput
