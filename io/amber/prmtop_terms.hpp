// The bonded terms of a prmtop. Private to the prmtop reader.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "io/amber/prmtop.hpp"
#include "io/amber/prmtop_sections.hpp"

namespace lilliput::io::amber {

/// The sizes in the section POINTERS. Pairs count the terms with and without hydrogen.
struct Pointers {
  std::size_t atoms, types, residues, excluded;
  std::array<std::size_t, 2> bonds, angles, dihedrals;
  std::size_t bond_kinds, angle_kinds, dihedral_kinds, ten_twelve_kinds;
};

/// Spreads a section that holds one value for each unordered pair of types over a square table.
std::vector<double> pair_table(const PrmtopSections& sections, const Pointers& pointers,
                               const std::string& flag);

/// Adds bonds, constraints, extra points, angles, dihedrals, 1-4 pairs and CHARMM's terms to a
/// system that has its masses, charges and Lennard-Jones table.
void add_bonded_terms(const PrmtopSections& sections, const Pointers& pointers,
                      const TopologyOptions& options, md::System& system);

}  // namespace lilliput::io::amber
