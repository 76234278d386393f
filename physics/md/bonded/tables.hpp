// The bonded terms, laid out for lanes. A bundle holds `bundle_size` terms of one kind, field by
// field; one that is not full is filled with terms whose parameters are zero.
#pragma once

#include <cstdint>
#include <vector>

#include "physics/md/system.hpp"
#include "platforms/row.hpp"

namespace lilliput::md {

inline constexpr int bundle_size = 32;

/// The comments list the parameters.
enum class Bonded : int {
  cmap,           ///< 1, the grid's resolution, its first cell
  dihedral,       ///< a constant, then the cosine's and sine's coefficient of each harmonic
  improper,       ///< stiffness, the cosine and sine of the angle
  angle,          ///< stiffness, angle
  bond,           ///< stiffness, length
  urey_bradley,   ///< likewise
  one_four,       ///< the product of the charges, 12 a, 6 b
  far_exclusion,  ///< the product of the charges
};

struct alignas(16) Bundle {
  Bonded kind;
  std::int16_t atom_count, parameter_count;
  int first_atom, first_parameter;  ///< in fields, each of `bundle_size` values
};

struct BondedTables {
  explicit BondedTables(const System& system);

  std::vector<Bundle> bundles;
  std::vector<int> atoms;
  std::vector<double> parameters;
  std::vector<double> cmap_cells;          ///< 16 coefficients each
  std::vector<std::uint32_t> listed_bits;  ///< by atom: whether it is in any term or restraint
  int listed_count = 0;                    ///< one more than the last such atom
  std::vector<int> restrained_atoms;

  bool is_listed(int atom) const { return (listed_bits[atom / 32] >> atom % 32 & 1) != 0; }
};

}  // namespace lilliput::md
