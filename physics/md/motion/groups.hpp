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

/// Up to `width` groups of one kind. Member k of group g has place k * width + g in the tile.
struct alignas(16) Tile {
  static constexpr int width = 32;
  static constexpr int most_members = 5;

  enum class Kind : int {
    star,   ///< an atom, then those that constraints hold to it
    water,  ///< the oxygen, the hydrogens and perhaps an extra point
    free,   ///< unrelated atoms
  };
  Kind kind;
  int members;
  int first_atom;  ///< in `Groups::atoms`
  int parameters;  ///< a water's shape, or where a star's lengths start
};

struct Groups {
  /// Throws InputError for constraints of any other shape.
  explicit Groups(const System& system);

  std::vector<Tile> tiles;
  std::vector<int> atoms;  ///< -1 at empty places
  std::vector<WaterShape> shapes;
  /// Of bond k + 1 of group g at k * width + g. Empty places repeat the first group's.
  std::vector<double> lengths2;
};

}  // namespace lilliput::md
