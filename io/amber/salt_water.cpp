#include "io/amber/salt_water.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string_view>
#include <vector>

#include "core/random.hpp"
#include "physics/md/units.hpp"

namespace lilliput::io::amber {
namespace {

constexpr double site_spacing = 3.15;  // angstrom
constexpr double oh_length = 0.9572;
constexpr double hh_length = 1.5136;

struct Species {
  const char* type;
  int element;
  double mass, charge;
  double radius, depth;  ///< half the distance of the Lennard-Jones minimum, and its kcal/mol
};
enum Kind { sodium, chloride, oxygen, hydrogen };
constexpr int kind_count = 4;
constexpr Species species[kind_count] = {{"Na+", 11, 22.99, 1, 1.369, 0.0874393},
                                         {"Cl-", 17, 35.45, -1, 2.513, 0.0355910},
                                         {"OW", 8, 16.0, -0.834, 1.7683, 0.152},
                                         {"HW", 1, 1.008, 0.417, 0, 0}};

using Words = std::vector<std::string_view>;
using Integers = std::vector<int>;
using Reals = std::vector<double>;

class PrmtopWriter {
 public:
  void add(const char* flag, const Words& values) { add(flag, "20a4", "{:<4}", 20, values); }
  void add(const char* flag, const Integers& values) { add(flag, "10I8", "{:8}", 10, values); }
  void add(const char* flag, const Reals& values) { add(flag, "5E16.8", "{:16.8E}", 5, values); }
  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  template <class Values>
  void add(const char* flag, const char* fortran, const char* field, std::size_t per_line,
           const Values& values) {
    text_ += fmt::format("%FLAG {}\n%FORMAT({})\n", flag, fortran);
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (i > 0 && i % per_line == 0) text_ += '\n';
      fmt::format_to(std::back_inserter(text_), fmt::runtime(field), values[i]);
    }
    text_ += '\n';
  }

  std::string text_ = "%VERSION  VERSION_STAMP = V0001.000  DATE = 01/01/00  00:00:00\n";
};

/// The arrays of a prmtop that have an entry for each atom, residue or bond.
struct Lists {
  Words atom_names, atom_types, residue_names;
  Reals charges, masses;
  Integers elements, types, exclusion_counts, exclusions, residue_starts, residue_sizes, bonds;

  [[nodiscard]] int atom_count() const { return static_cast<int>(masses.size()); }

  void add_residue(std::string_view name, const std::vector<Kind>& kinds, const Words& names) {
    const int first = atom_count();
    const int size = static_cast<int>(kinds.size());
    residue_names.push_back(name);
    residue_starts.push_back(first + 1);
    residue_sizes.push_back(size);
    for (int i = 0; i < size; ++i) {
      const Species& own = species[kinds[i]];
      atom_names.push_back(names[i]);
      atom_types.emplace_back(own.type);
      charges.push_back(own.charge * md::elementary_charge);
      masses.push_back(own.mass);
      elements.push_back(own.element);
      types.push_back(kinds[i] + 1);
      exclusion_counts.push_back(std::max(size - 1 - i, 1));
      if (i == size - 1) exclusions.push_back(0);
      for (int j = i + 1; j < size; ++j) {  // in a rigid water, every pair is a bond
        exclusions.push_back(first + j + 1);
        bonds.insert(bonds.end(), {3 * (first + i), 3 * (first + j), i == 0 ? 1 : 2});
      }
    }
  }
};

void add_lennard_jones(PrmtopWriter& out) {
  Integers index(kind_count * kind_count);
  Reals a;
  Reals b;
  for (int i = 0; i < kind_count; ++i) {
    for (int j = 0; j <= i; ++j) {
      const double sixth = std::pow(species[i].radius + species[j].radius, 6);
      const double depth = std::sqrt(species[i].depth * species[j].depth);
      a.push_back(depth * sixth * sixth);
      b.push_back(2 * depth * sixth);
      index[i * kind_count + j] = index[j * kind_count + i] = static_cast<int>(a.size());
    }
  }
  out.add("NONBONDED_PARM_INDEX", index);
  out.add("LENNARD_JONES_ACOEF", a);
  out.add("LENNARD_JONES_BCOEF", b);
}

std::string prmtop_of(const Lists& lists, int ion_count, double edge) {
  const int atoms = lists.atom_count();
  const int residues = static_cast<int>(lists.residue_names.size());
  const int bonds = static_cast<int>(lists.bonds.size() / 3);
  const int excluded = static_cast<int>(lists.exclusions.size());
  PrmtopWriter out;
  out.add("TITLE", Words{"salt", " wat", "er"});
  out.add("POINTERS",
          Integers{atoms, kind_count, bonds, 0, 0, 0, 0, 0, 0, 0, excluded, residues, 0, 0, 0, 2, 0,
                   0,     kind_count, 0,     0, 0, 0, 0, 0, 0, 0, 1,        3,        0, 0});
  out.add("ATOM_NAME", lists.atom_names);
  out.add("CHARGE", lists.charges);
  out.add("ATOMIC_NUMBER", lists.elements);
  out.add("MASS", lists.masses);
  out.add("ATOM_TYPE_INDEX", lists.types);
  out.add("AMBER_ATOM_TYPE", lists.atom_types);
  out.add("NUMBER_EXCLUDED_ATOMS", lists.exclusion_counts);
  out.add("EXCLUDED_ATOMS_LIST", lists.exclusions);
  out.add("RESIDUE_LABEL", lists.residue_names);
  out.add("RESIDUE_POINTER", lists.residue_starts);
  out.add("BOND_FORCE_CONSTANT", Reals{553, 553});
  out.add("BOND_EQUIL_VALUE", Reals{oh_length, hh_length});
  out.add("BONDS_INC_HYDROGEN", lists.bonds);
  add_lennard_jones(out);
  out.add("SOLVENT_POINTERS", Integers{ion_count, residues, ion_count + 1});
  out.add("ATOMS_PER_MOLECULE", lists.residue_sizes);
  out.add("BOX_DIMENSIONS", Reals{90, edge, edge, edge});

  // Amber's own programs want the rest, though it says nothing here.
  for (const char* flag :
       {"ANGLE_FORCE_CONSTANT", "ANGLE_EQUIL_VALUE", "DIHEDRAL_FORCE_CONSTANT",
        "DIHEDRAL_PERIODICITY", "DIHEDRAL_PHASE", "HBOND_ACOEF", "HBOND_BCOEF", "HBCUT"}) {
    out.add(flag, Reals{});
  }
  for (const char* flag :
       {"BONDS_WITHOUT_HYDROGEN", "ANGLES_INC_HYDROGEN", "ANGLES_WITHOUT_HYDROGEN",
        "DIHEDRALS_INC_HYDROGEN", "DIHEDRALS_WITHOUT_HYDROGEN"}) {
    out.add(flag, Integers{});
  }
  out.add("SOLTY", Reals(kind_count));
  out.add("TREE_CHAIN_CLASSIFICATION", Words(atoms, "BLA"));
  out.add("JOIN_ARRAY", Integers(atoms));
  out.add("IROTAT", Integers(atoms));
  return out.text();
}

/// The two hydrogens of a water turned by a uniformly random quaternion.
void add_hydrogens(const md::Point oxygen, int site, std::vector<md::Point>& positions) {
  const auto [w, x, y, z] = RandomStream{1726, 0}.normal<double>(0, site).value;
  const double norm = w * w + x * x + y * y + z * z;
  const md::Point bisector{w * w + x * x - y * y - z * z, 2 * (x * y + w * z), 2 * (x * z - w * y)};
  const md::Point across{2 * (x * y - w * z), w * w - x * x + y * y - z * z, 2 * (y * z + w * x)};
  const double height = std::sqrt(oh_length * oh_length - hh_length * hh_length / 4);
  for (const double offset : {hh_length / 2, -hh_length / 2}) {
    md::Point& position = positions.emplace_back(oxygen);
    for (int axis = 0; axis < 3; ++axis) {
      position[axis] += (height * bisector[axis] + offset * across[axis]) / norm;
    }
  }
}

/// All sites, in an order that scatters the first few.
Integers shuffled_sites(int count) {
  Integers sites(count);
  for (int i = 0; i < count; ++i) {
    const auto other = RandomStream{1726, 1}.bits(0, i)[0] % (i + 1);
    sites[i] = sites[other];
    sites[other] = i;
  }
  return sites;
}

}  // namespace

SaltWater build_salt_water(int side, int ion_pairs) {
  const int site_count = side * side * side;
  const double edge = side * site_spacing;
  SaltWater built{2 * ion_pairs, site_count - 2 * ion_pairs, {}, {}};
  built.state.box.lengths = {edge, edge, edge};
  Integers sites = shuffled_sites(site_count);
  std::sort(sites.begin() + built.ion_count, sites.end());

  Lists lists;
  for (int index = 0; index < site_count; ++index) {
    const int site = sites[index];
    const auto along = [&](int stride) {
      return site_spacing * (site / stride % side) + site_spacing / 2;
    };
    built.state.positions.push_back({along(side * side), along(side), along(1)});
    if (index < built.ion_count) {
      const Kind kind = index % 2 == 0 ? sodium : chloride;
      lists.add_residue(species[kind].type, {kind}, {species[kind].type});
    } else {
      lists.add_residue("WAT", {oxygen, hydrogen, hydrogen}, {"O", "H1", "H2"});
      add_hydrogens(built.state.positions.back(), site, built.state.positions);
    }
  }
  built.prmtop = prmtop_of(lists, built.ion_count, edge);
  return built;
}

}  // namespace lilliput::io::amber
