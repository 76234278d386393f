// The kernels that reach the two ceilings, each with a traversal for packs and one for blocks.
#pragma once

#include "platforms/kokkos.hpp"

namespace lilliput {

/// a += b c: the traffic of a wave equation's step. `count` is a multiple of 1024.
void stream_three_arrays(const Exec& exec, float* a, const float* b, const float* c, Index count);

/// Runs `multiply_add_chains` on every lane, and gives the number of operations.
double saturate_arithmetic(const Exec& exec, float* sink);

inline constexpr int chain_count = 12;
inline constexpr int chain_length = 1 << 14;
inline constexpr double operations_per_lane = 2.0 * chain_count * chain_length;

/// Enough independent chains to hide the latency of each pipe.
template <class Real>
LILLIPUT_INLINE Real multiply_add_chains(Real seed) {
  Real chains[chain_count];
  LILLIPUT_UNROLL
  for (int i = 0; i < chain_count; ++i) chains[i] = seed + static_cast<float>(i);
  for (int link = 0; link < chain_length; link += 8) {
    LILLIPUT_UNROLL
    for (int round = 0; round < 8; ++round) {
      LILLIPUT_UNROLL
      for (Real& chain : chains) chain = chain * seed + seed;
    }
  }
  LILLIPUT_UNROLL
  for (int i = 1; i < chain_count; ++i) chains[0] += chains[i];
  return chains[0];
}

}  // namespace lilliput
