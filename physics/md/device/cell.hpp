// The periodic cell as kernels see it.
#pragma once

#include <cstdint>
#include <type_traits>

#include "physics/md/device/vector.hpp"

namespace lilliput::md {

/// What a position is stored as for the pair loop. Integer ticks keep the same resolution, a few
/// millionths of an angstrom at worst, everywhere in the box.
template <class Real>
using Coordinate = std::conditional_t<std::is_same_v<Real, float>, std::int32_t, double>;

/// Three edges, as the rows of a lower triangular matrix.
template <class T>
struct Lattice {
  T ax, bx, by, cx, cy, cz;

  /// n.x a + n.y b + n.z c
  template <class V>
  LILLIPUT_INLINE Vec3<V> combine(const Vec3<V>& n) const {
    return {n.x * ax + n.y * bx + n.z * cx, n.y * by + n.z * cy, n.z * cz};
  }

  /// (a.v, b.v, c.v)
  template <class V>
  LILLIPUT_INLINE Vec3<V> project(const Vec3<V>& v) const {
    return {v.x * ax, v.x * bx + v.y * by, v.x * cx + v.y * cy + v.z * cz};
  }

  template <class To>
  LILLIPUT_INLINE Lattice<To> as() const {
    return {To(ax), To(bx), To(by), To(cx), To(cy), To(cz)};
  }

  LILLIPUT_INLINE Vec3<T> diagonal() const { return {ax, by, cz}; }
  LILLIPUT_INLINE T volume() const { return ax * by * cz; }

  LILLIPUT_INLINE Lattice stretched(const Vec3<T>& s) const {
    return {ax * s.x, bx * s.x, by * s.y, cx * s.x, cy * s.y, cz * s.z};
  }

  LILLIPUT_INLINE Lattice inverse() const {
    const T a = 1 / ax;
    const T b = 1 / by;
    const T c = 1 / cz;
    return {a, -bx * a * b, b, (bx * cy - by * cx) * a * b * c, -cy * b * c, c};
  }
};

/// The pair search works in the brick [0, ax) x [0, by) x [0, cz), whose images fill space too.
struct Cell {
  Lattice<double> edges;
  Lattice<double> inverse;      ///< takes a position to its fractions of the edges
  Lattice<double> reduced;      ///< the same lattice with the least skew
  Lattice<std::int32_t> ticks;  ///< `reduced`, in ticks
  double ticks_per_angstrom;    ///< a power of two
  Vector stretch;               ///< by axis, since the run began

  template <class Real>
  LILLIPUT_INLINE Coordinate<Real> coordinate(double x) const {
    if constexpr (std::is_same_v<Real, float>) {
      return static_cast<std::int32_t>(nearest_integer(x * ticks_per_angstrom));
    } else {
      return x;
    }
  }

  /// Barostats scale the Cartesian axes, which keeps the matrix triangular.
  LILLIPUT_INLINE void scale(const Vector& factors) {
    stretch = times(stretch, factors);
    edges = edges.stretched(factors);
    inverse = edges.inverse();
    reduced = reduced.stretched(factors);
    ticks = {coordinate<float>(reduced.ax), coordinate<float>(reduced.bx),
             coordinate<float>(reduced.by), coordinate<float>(reduced.cx),
             coordinate<float>(reduced.cy), coordinate<float>(reduced.cz)};
  }
};

/// A cell whose ticks leave room for it to grow by a third.
Cell make_cell(const Lattice<double>& edges);

Lattice<double> lattice_of(const Box& box);
Box box_of(const Lattice<double>& edges);

}  // namespace lilliput::md
