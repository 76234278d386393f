// Blocks and warps on CUDA; host/block.hpp documents each name. Kokkos lays a team along
// threadIdx.y.
#pragma once

#include <cstdint>
#include <string>
#include <type_traits>

#include "platforms/kokkos.hpp"

// Kernels are compiled for the host too, where these calls are never reached.
#if defined(__CUDA_ARCH__)
#define LILLIPUT_DEVICE_ONLY(...) __VA_ARGS__
#else
#define LILLIPUT_DEVICE_ONLY(...) __builtin_unreachable()
#endif

namespace lilliput {
namespace warp {

inline constexpr int size = 32;
inline constexpr std::uint32_t every_lane = 0xffffffff;

LILLIPUT_INLINE int lane() { LILLIPUT_DEVICE_ONLY(return threadIdx.y % size); }
LILLIPUT_INLINE void sync() { LILLIPUT_DEVICE_ONLY(__syncwarp(every_lane)); }

LILLIPUT_INLINE std::uint32_t ballot([[maybe_unused]] bool condition) {
  LILLIPUT_DEVICE_ONLY(return __ballot_sync(every_lane, condition));
}

LILLIPUT_INLINE std::uint32_t shuffle_word([[maybe_unused]] std::uint32_t word,
                                           [[maybe_unused]] int source) {
  LILLIPUT_DEVICE_ONLY(return __shfl_sync(every_lane, word, source));
}

LILLIPUT_INLINE std::uint32_t shuffle_word_xor([[maybe_unused]] std::uint32_t word,
                                               [[maybe_unused]] int bits) {
  LILLIPUT_DEVICE_ONLY(return __shfl_xor_sync(every_lane, word, bits));
}

}  // namespace warp

struct Block {
  int index;
  int thread;

  LILLIPUT_INLINE int lane() const { return warp::lane(); }
  LILLIPUT_INLINE int warp() const { return static_cast<unsigned>(thread) / warp::size; }
  LILLIPUT_INLINE void sync() const { LILLIPUT_DEVICE_ONLY(__syncthreads()); }
};

namespace detail {

template <class T>
using AccessWord = std::conditional_t<
    sizeof(T) == 16, int4,
    std::conditional_t<sizeof(T) == 8, int2, std::conditional_t<sizeof(T) == 4, int, short>>>;

template <class Shared, class Kernel>
struct BlockKernel {
  Kernel kernel;

  template <class Team>
  LILLIPUT_INLINE void operator()([[maybe_unused]] const Team& team) const {
    LILLIPUT_DEVICE_ONLY(__shared__ Shared shared;
                         kernel(Block{team.league_rank(), team.team_rank()}, shared));
  }
};

}  // namespace detail

template <class T>
LILLIPUT_INLINE T load_constant([[maybe_unused]] const T* address) {
  LILLIPUT_DEVICE_ONLY(
      return bit_cast<T>(__ldg(reinterpret_cast<const detail::AccessWord<T>*>(address))));
}

template <class T>
LILLIPUT_INLINE T load_in_order([[maybe_unused]] const T* address) {
  LILLIPUT_DEVICE_ONLY(
      return bit_cast<T>(__ldca(reinterpret_cast<const detail::AccessWord<T>*>(address))));
}

template <class T>
LILLIPUT_INLINE T load_once([[maybe_unused]] const T* address) {
  LILLIPUT_DEVICE_ONLY(
      return bit_cast<T>(__ldcs(reinterpret_cast<const detail::AccessWord<T>*>(address))));
}

template <class T>
LILLIPUT_INLINE void store_once([[maybe_unused]] T* address, [[maybe_unused]] const T& value) {
  LILLIPUT_DEVICE_ONLY(__stcs(reinterpret_cast<detail::AccessWord<T>*>(address),
                              bit_cast<detail::AccessWord<T>>(value)));
}

template <int Threads, int BlocksPerMultiprocessor, class Shared, class Kernel>
void for_each_block(const Exec& exec, const std::string& label, int blocks, const Kernel& kernel) {
  static_assert(Threads % warp::size == 0);
  if (blocks == 0) return;
  using Policy = Kokkos::TeamPolicy<Exec, Kokkos::LaunchBounds<Threads, BlocksPerMultiprocessor>>;
  launch_kernel(label, Policy(exec, blocks, Threads), detail::BlockKernel<Shared, Kernel>{kernel});
}

}  // namespace lilliput
