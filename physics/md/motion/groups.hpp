// The atoms in the groups that move together. No constraint joins two groups.
#pragma once

#include <vector>

#include "physics/md/system.hpp"

namespace lilliput::md {

/// A water in its own plane, with the centre of mass at the origin.
struct WaterShape {
  bool rigid;
  double oxygen_height;   ///< above the origin
  double hydrogen_depth;  ///< below it
  double half_span;       ///< between the hydrogens
  double hydrogen_share;  ///< of the mass, for each
  double extra_distance;  ///< of the extra point from the oxygen
};

/// A water that is rigid, has an extra point, or both.
struct alignas(16) Water {
  int atoms[3];     ///< the oxygen first
  int extra_point;  ///< -1 if it has none
};

/// An atom and those that constraints hold to it.
struct Star {
  static constexpr int max_bonds = 4;
  int bonds;
  int atoms[max_bonds + 1];  ///< the centre first
  double length2[max_bonds];
};

struct Groups {
  /// Throws InputError for constraints of any other shape.
  explicit Groups(const System& system);

  std::vector<Water> waters;
  std::vector<int> water_shapes;  ///< by water, its place in `shapes`
  std::vector<WaterShape> shapes;
  std::vector<Star> stars;  ///< those with more bonds first
  std::vector<int> free_atoms;
};

}  // namespace lilliput::md
