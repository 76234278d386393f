#pragma once

#include "platforms/math.hpp"

// The library works in Amber's units: angstrom, kcal/mol, atomic mass units, and the unit of time
// that these imply, 1/20.455 ps. Only times in settings and reports are in picoseconds.

namespace lilliput::md {

using lilliput::pi;

inline constexpr double time_units_per_ps = 20.455;
inline constexpr double elementary_charge = 18.2223;        ///< as a prmtop holds it
inline constexpr double boltzmann = 8.31441 / 4184;         ///< kcal/mol/K, as Amber has it
inline constexpr double bar_per_energy_density = 69472.58;  ///< Amber's bar per kcal/mol/A^3
inline constexpr double bar_angstrom_per_dyn_per_cm = 100;
inline constexpr double grams_per_cc_per_density = 1.66054;  ///< g/cm^3 per amu/A^3

}  // namespace lilliput::md
