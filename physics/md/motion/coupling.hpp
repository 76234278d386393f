// Thermostats and barostats that act on the whole system, once its sums are known.
#pragma once

#include <cmath>
#include <cstdint>

#include "core/random.hpp"
#include "physics/md/device/control.hpp"
#include "physics/md/engine.hpp"
#include "physics/md/settings.hpp"
#include "physics/md/units.hpp"

namespace lilliput::md {

/// In bar. `virial` is dE / d ln(length), twice Amber's VIRIAL.
LILLIPUT_INLINE Vector pressure_by_axis(const Vector& molecular_kinetic, const Vector& virial,
                                        double volume) {
  return (molecular_kinetic * 2 - virial) * (bar_per_energy_density / volume);
}

/// By how many bar the interfaces' tension lowers the pressure along them, in a box this tall.
LILLIPUT_INLINE double tension_as_pressure(const PressureControl& control, double height) {
  return control.interface_count * control.surface_tension * bar_angstrom_per_dyn_per_cm / height;
}

/// A sum of `count` squared normal numbers, by the gamma method of Marsaglia and Tsang (2000).
/// Takes the items from 1 on of the stream's step.
LILLIPUT_INLINE double chi_squared(double count, const RandomStream& random, std::uint64_t step) {
  if (count < 2) {
    const double x = random.normal<double>(step, 1)[0];
    return count * x * x;
  }
  const double d = count / 2 - 1.0 / 3;
  for (std::uint32_t item = 1;; item += 2) {
    const double x = random.normal<double>(step, item)[0];
    const double root = 1 + x / std::sqrt(9 * d);
    const double v = root * root * root;
    const double chance = random.uniform<double>(step, item + 1)[0];
    if (v > 0 && std::log(chance) < x * x / 2 + d * (1 - v + std::log(v))) return 2 * d * v;
  }
}

struct Coupling {
  TemperatureControl temperature;
  PressureControl pressure;
  double time_step;  ///< ps
  double degrees_of_freedom;
  std::uint64_t seed;

  /// The factor for the new velocities. `sums` is indexed by `tally`.
  LILLIPUT_INLINE double velocity_scale(const double* sums, const Targets& targets,
                                        std::int64_t step) const {
    const double kinetic = sums[tally::kinetic];
    const double share = boltzmann * targets.temperature / 2;  // of each degree of freedom
    const double rate = time_step / targets.coupling_time;
    if (temperature.thermostat == Thermostat::berendsen) {
      const double half_steps = sums[tally::kinetic_before] + sums[tally::kinetic_after];
      if (!(half_steps > 0)) return 1;
      return std::sqrt(
          max(1 + 2 * rate * (degrees_of_freedom * share - kinetic) / half_steps, 0.0));
    }
    if (temperature.thermostat != Thermostat::bussi || !(kinetic > 0)) return 1;
    // Bussi, Donadio and Parrinello (2007), equation A7.
    const RandomStream random{seed, Purpose::rescaling};
    const double kept = std::exp(-rate);
    const double renewed = (1 - kept) * share / kinetic;
    const double first = std::sqrt(kept) + std::sqrt(renewed) * random.normal<double>(step, 0)[0];
    return std::sqrt(first * first + renewed * chi_squared(degrees_of_freedom - 1, random, step));
  }

  /// Berendsen's factors for the three axes. `virial` is dE / d ln(length), twice Amber's VIRIAL.
  LILLIPUT_INLINE Vector box_scale(const Vector& molecular_kinetic, const Vector& virial,
                                   const Lattice<double>& edges) const {
    const Vector found = pressure_by_axis(molecular_kinetic, virial, edges.volume());
    return {axis_scale(found, 0, edges), axis_scale(found, 1, edges), axis_scale(found, 2, edges)};
  }

  LILLIPUT_INLINE double axis_scale(const Vector& found, int axis,
                                    const Lattice<double>& edges) const {
    const int normal = pressure.normal_axis;
    const double sum = found.x + found.y + found.z;
    double excess = found[axis] - pressure.target;
    if (pressure.scaling == Scaling::isotropic) {
      excess = sum / 3 - pressure.target;
    } else if (axis != normal) {
      if (pressure.scaling == Scaling::semi_isotropic)
        excess = (sum - found[normal]) / 2 - pressure.target;
      excess += tension_as_pressure(pressure, edges.diagonal()[normal]);
    }
    // A clash can show any pressure; no sound step comes near this limit.
    constexpr double limit = 0.03;
    const double growth =
        1e-6 * pressure.compressibility * time_step / pressure.coupling_time * excess;
    return std::cbrt(1 + max(min(growth, limit), -limit));
  }
};

}  // namespace lilliput::md
