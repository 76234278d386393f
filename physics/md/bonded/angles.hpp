// Angles and their gradients, for any value type and with no branch.
#pragma once

#include "physics/md/device/vector.hpp"

namespace lilliput::md {

/// The angle of the point (x, y), in [-pi, pi]. Symmetry leaves |t| <= tan(pi / 8) to a series.
template <class Real, class V>
LILLIPUT_INLINE V arc_tangent(V y, V x) {
  constexpr int terms = std::is_same_v<Real, float> ? 9 : 21;
  const V small = min(abs(x), abs(y));
  const V large = max(max(abs(x), abs(y)), V(Real(1e-30)));
  const auto turned = small > large * Real(0.41421356);
  const V t = select(turned, small - large, small) / select(turned, small + large, large);
  V series(0);
  LILLIPUT_UNROLL
  for (int n = terms - 1; n >= 0; --n) series = V(Real(1.0 / (2 * n + 1))) - series * (t * t);
  V angle = t * series + select(turned, V(Real(pi / 4)), V(0));
  angle = select(abs(y) > abs(x), V(Real(pi / 2)) - angle, angle);
  angle = select(x < V(0), V(Real(pi)) - angle, angle);
  return select(y < V(0), -angle, angle);
}

/// Keeps three atoms in a line from dividing by zero.
inline constexpr double tiny_area2 = 1e-14;

/// The angle between arms `a` and `b`, and its gradients by their ends.
template <class Real, class V>
struct Bend {
  V angle;
  Vec3<V> by_a, by_b;

  LILLIPUT_INLINE Bend(const Vec3<V>& a, const Vec3<V>& b) {
    const Vec3<V> normal = cross(a, b);
    const V area2 = dot(normal, normal) + Real(tiny_area2);
    const V inverse_area = rsqrt(area2);
    angle = arc_tangent<Real>(area2 * inverse_area, dot(a, b));
    by_a = cross(a, normal) * (inverse_area * reciprocal(dot(a, a)));
    by_b = cross(normal, b) * (inverse_area * reciprocal(dot(b, b)));
  }
};

/// The dihedral of three successive bonds, by IUPAC's sign, and its gradient by each atom
/// (Blondel and Karplus, J. Comput. Chem. 17, 1132, 1996).
template <class Real, class V>
struct Twist {
  V cosine, sine;
  Vec3<V> gradient[4];

  LILLIPUT_INLINE Twist(const Vec3<V>& first, const Vec3<V>& axis, const Vec3<V>& last) {
    const Vec3<V> m = cross(first, axis);
    const Vec3<V> n = cross(axis, last);
    const V inverse_m = rsqrt(dot(m, m) + Real(tiny_area2));
    const V inverse_n = rsqrt(dot(n, n) + Real(tiny_area2));
    const V inverse_axis = rsqrt(dot(axis, axis));
    const V length = dot(axis, axis) * inverse_axis;
    cosine = dot(m, n) * inverse_m * inverse_n;
    sine = length * dot(first, n) * inverse_m * inverse_n;
    gradient[0] = m * -(length * inverse_m * inverse_m);
    gradient[3] = n * (length * inverse_n * inverse_n);
    const Vec3<V> lever = (gradient[3] * dot(last, axis) - gradient[0] * dot(first, axis)) *
                          (inverse_axis * inverse_axis);
    gradient[1] = lever - gradient[0];
    gradient[2] = -lever - gradient[3];
  }

  LILLIPUT_INLINE V angle() const { return arc_tangent<Real>(sine, cosine); }
};

}  // namespace lilliput::md
