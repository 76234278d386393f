// Each solver takes a group's positions before a step, and moves those after it along the old
// bonds until the lengths are right. If there is no solution, it leaves numbers that are not
// finite.
#pragma once

#include "physics/md/device/vector.hpp"
#include "physics/md/motion/groups.hpp"

namespace lilliput::md {

/// SETTLE (Miyamoto and Kollman, J. Comput. Chem. 13, 952, 1992). The old molecule lies in the xy
/// plane of the working frame. Two tilts, phi and psi, give each atom the height that it has
/// reached; a turn theta about z then leaves the constraint forces with no torque.
template <class V>
LILLIPUT_INLINE void settle(const WaterShape& shape, const Vec3<V>* before, Vec3<V>* after) {
  const Vec3<V> to_first = after[1] - after[0];
  const Vec3<V> to_second = after[2] - after[0];
  const Vec3<V> oxygen = (to_first + to_second) * V(-shape.hydrogen_share);
  const Vec3<V> centre = after[0] - oxygen;

  const Vec3<V> ez = unit(cross(before[1] - before[0], before[2] - before[0]));
  const Vec3<V> ex = unit(cross(oxygen, ez));
  const Vec3<V> ey = cross(ez, ex);
  const auto in_frame = [&](const Vec3<V>& v) {
    return Vec3<V>{dot(v, ex), dot(v, ey), dot(v, ez)};
  };
  const Vec3<V> b0 = in_frame(before[1] - before[0]);
  const Vec3<V> c0 = in_frame(before[2] - before[0]);
  const Vec3<V> b1 = in_frame(oxygen + to_first);
  const Vec3<V> c1 = in_frame(oxygen + to_second);
  const V oxygen_z = dot(oxygen, ez);

  const auto cosine_of = [](V sine) { return quick_sqrt(V(1) - sine * sine); };
  const V sin_phi = oxygen_z * quick_reciprocal(shape.oxygen_height);
  const V cos_phi = cosine_of(sin_phi);
  const V sin_psi = (b1.z - c1.z) * quick_reciprocal(cos_phi * (2 * shape.half_span));
  const V span = cosine_of(sin_psi) * shape.half_span;
  const V lean = sin_psi * sin_phi * shape.half_span;
  const V b2_y = cos_phi * -shape.hydrogen_depth - lean;
  const V c2_y = cos_phi * -shape.hydrogen_depth + lean;

  const V alpha = span * (c0.x - b0.x) + b0.y * b2_y + c0.y * c2_y;
  const V beta = span * (b0.y - c0.y) + b0.x * b2_y + c0.x * c2_y;
  const V gamma = b0.x * b1.y - b1.x * b0.y + c0.x * c1.y - c1.x * c0.y;
  const V norm = alpha * alpha + beta * beta;
  const V sin_theta =
      (alpha * gamma - beta * quick_sqrt(norm - gamma * gamma)) * quick_reciprocal(norm);
  const V cos_theta = cosine_of(sin_theta);

  const Vec3<V> turned_x = ex * cos_theta + ey * sin_theta;
  const Vec3<V> turned_y = ey * cos_theta - ex * sin_theta;
  after[0] = centre + turned_y * (cos_phi * shape.oxygen_height) + ez * oxygen_z;
  after[1] = centre - turned_x * span + turned_y * b2_y + ez * b1.z;
  after[2] = centre + turned_x * span + turned_y * c2_y + ez * c1.z;
}

/// Solves a x = b in place of b. The matrices here are near their diagonals, and need no pivots.
template <int N, class V>
LILLIPUT_INLINE void solve(V (&a)[N][N], V (&b)[N]) {
  LILLIPUT_UNROLL
  for (int pivot = 0; pivot < N; ++pivot) {
    const V inverse = quick_reciprocal(a[pivot][pivot]);
    b[pivot] *= inverse;
    LILLIPUT_UNROLL
    for (int column = pivot + 1; column < N; ++column) a[pivot][column] *= inverse;
    LILLIPUT_UNROLL
    for (int row = 0; row < N; ++row) {
      if (row == pivot) continue;
      b[row] -= a[row][pivot] * b[pivot];
      LILLIPUT_UNROLL
      for (int column = pivot + 1; column < N; ++column) {
        a[row][column] -= a[row][pivot] * a[pivot][column];
      }
    }
  }
}

/// SHAKE's equations for the bonds of a star, solved together by Newton's method. `F` is V in
/// single precision. The lanes of a pack go on until all have converged.
template <int Bonds, class F, class V>
LILLIPUT_INLINE void shake(const V* length2, const V* inverse_mass, double tolerance,
                           const Vec3<V>* before, Vec3<V>* after) {
  constexpr int most_iterations = 50;
  LILLIPUT_NO_UNROLL
  for (int iteration = 0; iteration <= most_iterations; ++iteration) {
    V slopes[Bonds][Bonds];
    V pulls[Bonds];
    F flaw(0);  // not a number in the lanes that have not converged
    LILLIPUT_UNROLL
    for (int i = 0; i < Bonds; ++i) {
      const Vec3<V> bond = after[i + 1] - after[0];
      pulls[i] = (length2[i] - dot(bond, bond)) * 0.5;
      flaw = select(abs(F(pulls[i])) <= F(length2[i] * tolerance), flaw, F(NAN));
      LILLIPUT_UNROLL
      for (int j = 0; j < Bonds; ++j) {
        slopes[i][j] = dot(bond, before[j + 1] - before[0]) *
                       (i == j ? inverse_mass[0] + inverse_mass[j + 1] : inverse_mass[0]);
      }
    }
    if (all(flaw == F(0)) || iteration == most_iterations) {
      after[0].x += V(flaw);
      return;
    }
    solve(slopes, pulls);
    LILLIPUT_UNROLL
    for (int i = 0; i < Bonds; ++i) {
      const Vec3<V> impulse = (before[i + 1] - before[0]) * pulls[i];
      after[i + 1] += impulse * inverse_mass[i + 1];
      after[0] -= impulse * inverse_mass[0];
    }
  }
}

/// The extra point of a four-site water, on the bisector of its two bonds.
template <class V>
class Bisector {
 public:
  LILLIPUT_INLINE Bisector(const Vec3<V>* atoms, double distance) : oxygen_(atoms[0]) {
    LILLIPUT_UNROLL
    for (int i = 0; i < 2; ++i) {
      const Vec3<V> bond = atoms[i + 1] - atoms[0];
      inverse_length_[i] = quick_rsqrt(dot(bond, bond));
      bond_[i] = bond * inverse_length_[i];
    }
    const Vec3<V> sum = bond_[0] + bond_[1];
    const V inverse_sum = quick_rsqrt(dot(sum, sum));
    direction_ = sum * inverse_sum;
    distance_ = V(distance);
    lever_ = inverse_sum * distance;
  }

  LILLIPUT_INLINE Vec3<V> position() const { return oxygen_ + direction_ * distance_; }

  /// Adds the point's force to those on the three atoms, by the chain rule.
  LILLIPUT_INLINE void hand_on(const Vec3<V>& force, Vec3<V>* forces) const {
    const Vec3<V> across = (force - direction_ * dot(direction_, force)) * lever_;
    forces[0] += force;
    LILLIPUT_UNROLL
    for (int i = 0; i < 2; ++i) {
      const Vec3<V> share = (across - bond_[i] * dot(bond_[i], across)) * inverse_length_[i];
      forces[i + 1] += share;
      forces[0] -= share;
    }
  }

 private:
  Vec3<V> oxygen_, bond_[2], direction_;
  V inverse_length_[2], distance_, lever_;
};

}  // namespace lilliput::md
