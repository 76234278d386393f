// How warps fetch values and pool their forces. For block traversals only.
#pragma once

#include "physics/md/device/sums.hpp"
#include "platforms/block.hpp"

namespace lilliput::md {

/// values[index], without taking the array out of registers.
template <class T, int Size>
LILLIPUT_INLINE T pick(const T (&values)[Size], int index) {
  T picked = values[0];
  LILLIPUT_UNROLL
  for (int k = 1; k < Size; ++k) picked = k == index ? +values[k] : picked;
  return picked;
}

/// Calls `store(i, load(i))` for i = first, first + step, ... below `end`, with many loads in
/// flight.
template <class Load, class Store>
LILLIPUT_INLINE void copy_strided(int first, int end, int step, const Load& load,
                                  const Store& store) {
  constexpr int batch = 8;
  for (int start = first; start < end; start += batch * step) {
    decltype(load(0)) values[batch];
    LILLIPUT_UNROLL
    for (int k = 0; k < batch; ++k) values[k] = load(min(start + k * step, end - 1));
    LILLIPUT_UNROLL
    for (int k = 0; k < batch; ++k) {
      if (start + k * step < end) store(start + k * step, values[k]);
    }
  }
}

/// Passes one force from each lane of a warp on to the fixed-point sums. The forces change lanes on
/// the way, so that the three parts of each reach memory as one transaction.
template <class Real>
struct ForceChute {
  struct alignas(2 * sizeof(Real)) Part {
    Real value;
    int word;
  };
  Part parts[3 * warp::size];

  LILLIPUT_INLINE void add(ForceSum* sums, int row, const Vec3<Real>& force) {
    const int lane = warp::lane();
    parts[3 * lane] = {force.x, 4 * row};
    parts[3 * lane + 1] = {force.y, 4 * row + 1};
    parts[3 * lane + 2] = {force.z, 4 * row + 2};
    warp::sync();
    Part mine[3];
    LILLIPUT_UNROLL
    for (int round = 0; round < 3; ++round) mine[round] = parts[round * warp::size + lane];
    warp::sync();
    LILLIPUT_UNROLL
    for (const Part& part : mine) {
      if (part.value != 0) {
        FixedForce<Real>::add(reinterpret_cast<std::int64_t*>(sums) + part.word, part.value);
      }
    }
  }
};

/// Adds one value from each lane to a tally.
template <class Kind, class Real>
LILLIPUT_INLINE void tally_warp(const Tallies& tallies, Kind kind, int who, Real value) {
  const Real total = warp::sum(value);
  if (warp::lane() == 0) tallies.add(kind, who, double{total});
}

template <class Real>
LILLIPUT_INLINE void tally_warp(const Tallies& tallies, int kind, int who,
                                const Vec3<Real>& value) {
  const Real part = warp::sum(value)[warp::lane()];
  if (warp::lane() < 3) tallies.add(kind + warp::lane(), who, double{part});
}

}  // namespace lilliput::md
