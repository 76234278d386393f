// The fixed-point sums of forces, energies and the virial.
#pragma once

#include <cstdint>
#include <type_traits>

#include "core/fixed_point.hpp"
#include "physics/md/device/vector.hpp"
#include "physics/md/report.hpp"

namespace lilliput::md {

template <class Real>
using FixedForce = FixedPoint<std::is_same_v<Real, float> ? 24 : 32>;
using ForceSum = Row<std::int64_t>;

/// Keeps the forces of a clash, in kcal/mol/A, within what the sums can take.
template <class Real, class V>
LILLIPUT_INLINE Vec3<V> capped(const Vec3<V>& force) {
  const V cap(Real(0x1p26));
  return {max(min(force.x, cap), -cap), max(min(force.y, cap), -cap), max(min(force.z, cap), -cap)};
}

template <class Real>
LILLIPUT_INLINE Vector decode_force(const ForceSum& sum) {
  return xyz(sum).as<double>() * (1 / FixedForce<Real>::scale);
}

/// For cold kernels, on any back end.
template <class Real>
LILLIPUT_INLINE void add_force(ForceSum& sum, const Vector& force) {
  const Vector limited = capped<double>(force);
  FixedForce<Real>::add(&sum.x, limited.x);
  FixedForce<Real>::add(&sum.y, limited.y);
  FixedForce<Real>::add(&sum.z, limited.z);
}

/// What is summed over the whole system, after the terms of the energy. Vectors take three places.
namespace tally {
inline constexpr int virial = term_count;  ///< dE / d ln(length), by axis
inline constexpr int molecular_kinetic = virial + 3;
inline constexpr int momentum = molecular_kinetic + 3;
inline constexpr int kinetic_before = momentum + 3;  ///< at the half step before
inline constexpr int kinetic_after = kinetic_before + 1;
inline constexpr int kinetic = kinetic_after + 1;  ///< of the mean of those two velocities
inline constexpr int count = 32;
static_assert(kinetic < count);
}  // namespace tally

/// What an evaluation of the forces sums besides.
struct Tallied {
  bool energies = false, virial = false;
  LILLIPUT_INLINE bool any() const { return energies || virial; }
};

/// Each sum has several copies, so that few threads meet at any one. `who` spreads them out.
struct Tallies {
  using Fixed = FixedPoint<24>;
  static constexpr int copies = 32;
  std::int64_t* sums;

  LILLIPUT_INLINE void add(int kind, int who, double value) const {
    const double clash = 0x1p33;
    Fixed::add(&sums[who % copies * tally::count + kind], max(min(value, clash), -clash));
  }

  LILLIPUT_INLINE void add(Term term, int who, double value) const {
    add(static_cast<int>(term), who, value);
  }

  LILLIPUT_INLINE void add(int kind, int who, const Vector& value) const {
    for (int axis = 0; axis < 3; ++axis) add(kind + axis, who, value[axis]);
  }

  /// Gives a sum and clears it.
  LILLIPUT_INLINE double take(int kind) const {
    std::uint64_t total = 0;
    for (int copy = 0; copy < copies; ++copy) total += sums[copy * tally::count + kind];
    for (int copy = 0; copy < copies; ++copy) sums[copy * tally::count + kind] = 0;
    return Fixed::decode(static_cast<std::int64_t>(total));
  }
};

}  // namespace lilliput::md
