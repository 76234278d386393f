// The formulas of distance, angle and torsion restraints.
#pragma once

#include <cmath>

#include "physics/md/device/vector.hpp"
#include "physics/md/system.hpp"

namespace lilliput::md {

/// A distance or angle, and its gradient at each of the points that define it.
struct InternalCoordinate {
  double value;
  Vector gradient[4];
};

/// Where points coincide or line up no direction is singled out, and the gradient is left zero.
LILLIPUT_INLINE double inverse_or_zero(double x) { return x > 1e-20 ? 1 / x : 0; }

LILLIPUT_INLINE InternalCoordinate distance_between(const Vector* points) {
  const Vector apart = points[0] - points[1];
  const double distance = std::sqrt(dot(apart, apart));
  const Vector direction = apart * inverse_or_zero(distance);
  return {distance, {direction, -direction}};
}

LILLIPUT_INLINE InternalCoordinate angle_between(const Vector* points) {
  const Vector a = points[0] - points[1];
  const Vector b = points[2] - points[1];
  const Vector normal = cross(a, b);
  const double area = std::sqrt(dot(normal, normal));
  const Vector first = cross(a, normal) * inverse_or_zero(dot(a, a) * area);
  const Vector last = cross(normal, b) * inverse_or_zero(dot(b, b) * area);
  return {std::atan2(area, dot(a, b)), {first, -first - last, last}};
}

/// With IUPAC's sign; the gradient is that of Blondel and Karplus (1996).
LILLIPUT_INLINE InternalCoordinate torsion_between(const Vector* points) {
  const Vector a = points[1] - points[0];
  const Vector axis = points[2] - points[1];
  const Vector b = points[3] - points[2];
  const Vector m = cross(a, axis);
  const Vector n = cross(axis, b);
  const double length = std::sqrt(dot(axis, axis));
  const Vector first = m * (-length * inverse_or_zero(dot(m, m)));
  const Vector last = n * (length * inverse_or_zero(dot(n, n)));
  const Vector lever =
      (last * dot(b, axis) - first * dot(a, axis)) * inverse_or_zero(dot(axis, axis));
  return {std::atan2(length * dot(a, n), dot(m, n)), {first, lever - first, -lever - last, last}};
}

LILLIPUT_INLINE Well well_between(const Well& from, const Well& to, double share) {
  const auto mix = [share](double a, double b) { return a + share * (b - a); };
  return {mix(from.r1, to.r1), mix(from.r2, to.r2), mix(from.r3, to.r3),
          mix(from.r4, to.r4), mix(from.k2, to.k2), mix(from.k3, to.k3)};
}

/// The same torsion, within half a turn of the well's middle.
LILLIPUT_INLINE double nearest_turn(double torsion, const Well& well) {
  return torsion - 2 * pi * rint((torsion - (well.r2 + well.r3) / 2) / (2 * pi));
}

struct WellTerm {
  double energy, slope;
};

LILLIPUT_INLINE WellTerm well_term(const Well& well, double r) {
  const double bent = max(min(r, well.r4), well.r1);  // the parabola ends here
  const double beyond = bent - max(min(r, well.r3), well.r2);
  const double slope = 2 * (beyond < 0 ? well.k2 : well.k3) * beyond;
  return {slope * (beyond / 2 + r - bent), slope};
}

}  // namespace lilliput::md
