#pragma once

#include <array>
#include <cstddef>

#include "physics/md/settings.hpp"
#include "physics/md/system.hpp"

namespace lilliput::md {

/// The choices that follow from a system and its settings. None depends on timing.
struct Plan {
  double ewald_coefficient = 0;  ///< beta, 1/A
  int spline_order = 0;
  std::array<int, 3> grid{};
  double list_radius = 0;        ///< the cutoff and its buffer
  double net_charge = 0;         ///< in the units of `System::charges`
  std::size_t device_bytes = 0;  ///< an estimate
};

/// Touches no device. Throws InputError for a box too small for the cutoff, or constraints of a
/// shape that cannot be solved.
Plan make_plan(const System& system, const Box& box, const ForceSettings& settings);

/// The same, without the check of the constraints.
Plan choose_plan(const System& system, const Box& box, const ForceSettings& settings);

/// Atoms per cubic angstrom in water, proteins and lipids. It tunes, and limits nothing.
inline constexpr double liquid_density = 0.1;

/// The room that each cluster's pair list starts with; it grows when it must.
int list_capacity(double radius);

/// Three for each atom with mass, less the constraints, less three if momentum is removed.
long degrees_of_freedom(const System& system, const DynamicsSettings& settings);

/// Whether the mesh works on the pair loop's sites and forces, and needs no arrays by atom.
bool mesh_uses_slots();

}  // namespace lilliput::md
