// Thermostats and barostats that act on the whole system, once its sums are known.
#pragma once

#include <cstdint>

#include "physics/md/device/control.hpp"
#include "physics/md/settings.hpp"

namespace lilliput::md {

struct Coupling {
  TemperatureControl temperature;
  PressureControl pressure;
  double time_step;  ///< ps
  double degrees_of_freedom;
  std::uint64_t seed;

  /// The factor for the new velocities. `sums` is indexed by `tally`.
  LILLIPUT_INLINE double velocity_scale(const double* sums, const Targets& targets,
                                        std::int64_t step) const;

  /// Berendsen's factors for the three axes. `virial` is dE / d ln(length), twice Amber's VIRIAL.
  LILLIPUT_INLINE Vector box_scale(const Vector& molecular_kinetic, const Vector& virial,
                                   const Lattice<double>& edges) const;
};

}  // namespace lilliput::md
