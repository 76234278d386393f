// What the TTI sweeps of hosts and GPUs share.
//
// With the symmetry axis n, the slope of a field is n . grad, its flux is n times that, and
// V = div(n n . grad) is the flux's divergence. So V is minus the slope's transpose times itself,
// and both it and H = laplacian - V are symmetric and never positive, however the tilt varies.
#pragma once

#include "physics/rtm/formulas.hpp"

namespace lilliput::rtm {

/// While a sweep marches along x, the sums that make V at one cell of each plane from `Reach`
/// before the current one to as many after it.
template <class Real, int Reach>
struct Pending {
  Real sums[2 * Reach + 1] = {};

  /// Moves on by a plane, and adds what that plane's flux gives to d/dx at the others.
  LILLIPUT_INLINE void advance(const Real& flux, const float* weights) {
    LILLIPUT_UNROLL
    for (int k = Reach; k > 0; --k) sums[Reach - k] = sums[Reach - k + 1] + Real(weights[k]) * flux;
    sums[Reach] = sums[Reach + 1];
    LILLIPUT_UNROLL
    for (int k = 1; k < Reach; ++k) sums[Reach + k] = sums[Reach + k + 1] - Real(weights[k]) * flux;
    sums[2 * Reach] = Real(-weights[Reach]) * flux;
  }

  /// Takes off the terms of a second difference along x that are further apart than `Reach`.
  template <int Radius>
  LILLIPUT_INLINE void subtract_far_terms(const Line<Real, Reach>& field, const float* weights) {
    constexpr int head = 2 * Reach;
    LILLIPUT_UNROLL
    for (int k = Reach + 1; k <= Radius; ++k) {
      sums[head - k] += Real(-weights[k]) * field.values[head];
      sums[head] += Real(-weights[k]) * field.values[head - k];
    }
  }

  LILLIPUT_INLINE Real& current() { return sums[Reach]; }
  [[nodiscard]] LILLIPUT_INLINE Real complete() const { return sums[0]; }
};

/// The part of `sweep` that takes TTI.
void sweep_tilted(const Exec& exec, const Step& step, const Box& box);

}  // namespace lilliput::rtm
