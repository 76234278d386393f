// Centres of mass that many threads add to.
#pragma once

#include <cstdint>

#include "core/fixed_point.hpp"
#include "physics/md/device/vector.hpp"

namespace lilliput::md {

/// Resolves 4e-12 angstrom, out to 3e7.
using FixedCentre = FixedPoint<38>;
using CentreSum = Row<std::int64_t>;

LILLIPUT_INLINE void add_to_centre(CentreSum& sum, const Vector& part) {
  FixedCentre::add(&sum.x, part.x);
  FixedCentre::add(&sum.y, part.y);
  FixedCentre::add(&sum.z, part.z);
}

LILLIPUT_INLINE Vector centre_of(const CentreSum& sum) {
  return xyz(sum).as<double>() * (1 / FixedCentre::scale);
}

}  // namespace lilliput::md
