#include "tests/fuzz/harness.hpp"

namespace lilliput::fuzz {
namespace {

template <class... Terms>
void require_atoms_below(int count, const std::vector<Terms>&... lists) {
  const auto check = [count](const auto& terms) {
    for (const auto& term : terms) {
      for (const int atom : term.atoms) require(atom >= 0 && atom < count);
    }
  };
  (check(lists), ...);
}

}  // namespace

/// The engine trusts every index of a system.
void parse(std::string_view input) {
  const bool rigid = input.size() % 2 == 0;
  const auto [title, system, labels] =
      io::amber::parse_prmtop(input, "prmtop", {rigid, !rigid, {}});
  const std::size_t atoms = system.masses.size();
  require(system.charges.size() == atoms && system.types.size() == atoms);
  require(labels.atom_count() == atoms && labels.residue_starts.back() == atoms);
  require_atoms_below(system.atom_count(), system.bonds, system.angles, system.dihedrals,
                      system.one_four_pairs, system.urey_bradleys, system.impropers, system.cmaps,
                      system.constraints);
  for (const auto& [first, second] : system.exclusions) {
    require(first >= 0 && first < second && second < system.atom_count());
  }
  for (const int type : system.types) require(type >= 0 && type < system.lennard_jones.type_count);
  for (const md::Cmap& cmap : system.cmaps) {
    require(static_cast<std::size_t>(cmap.grid) < system.cmap_grids.size());
  }
  require(md::molecule_of_each_atom(system).size() == atoms);
}

}  // namespace lilliput::fuzz
