#include "physics/md/system.hpp"

#include <algorithm>
#include <numeric>

namespace lilliput::md {

std::vector<int> molecule_of_each_atom(const System& system) {
  std::vector<int> parent(system.masses.size());
  std::iota(parent.begin(), parent.end(), 0);
  const auto root = [&](int atom) {
    while (parent[atom] != atom) {
      atom = parent[atom] = parent[parent[atom]];
    }
    return atom;
  };
  const auto join = [&](int a, int b) {
    const int first = root(a);
    const int second = root(b);
    parent[std::max(first, second)] = std::min(first, second);
  };
  for (const Bond& bond : system.bonds) {
    join(bond.atoms[0], bond.atoms[1]);
  }
  for (const Constraint& constraint : system.constraints) {
    join(constraint.atoms[0], constraint.atoms[1]);
  }
  for (const ExtraPoint& point : system.extra_points) {
    join(point.atom, point.oxygen);
  }

  std::vector<int> molecule(parent.size());
  int count = 0;
  for (int atom = 0; atom < system.atom_count(); ++atom) {
    molecule[atom] = root(atom) == atom ? count++ : molecule[root(atom)];
  }
  return molecule;
}

std::vector<int> atoms_in_restraints(const System& system) {
  std::vector<int> atoms;
  atoms.reserve(system.position_restraints.size());
  for (const auto& restraint : system.position_restraints) atoms.push_back(restraint.atom);
  for (const auto& restraint : system.geometric_restraints) {
    for (const auto& site : restraint.sites) atoms.insert(atoms.end(), site.begin(), site.end());
  }
  return atoms;
}

}  // namespace lilliput::md
