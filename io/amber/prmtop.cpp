#include "io/amber/prmtop.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "io/amber/prmtop_sections.hpp"
#include "io/amber/prmtop_terms.hpp"
#include "io/amber/text.hpp"
#include "physics/md/units.hpp"

namespace lilliput::io::amber {
namespace {

constexpr std::string_view sections_read =
    "TITLE CTITLE POINTERS ATOM_NAME CHARGE ATOMIC_NUMBER MASS ATOM_TYPE_INDEX AMBER_ATOM_TYPE "
    "TREE_CHAIN_CLASSIFICATION RESIDUE_LABEL RESIDUE_POINTER NUMBER_EXCLUDED_ATOMS "
    "EXCLUDED_ATOMS_LIST NONBONDED_PARM_INDEX LENNARD_JONES_ACOEF LENNARD_JONES_BCOEF "
    "LENNARD_JONES_CCOEF LENNARD_JONES_14_ACOEF LENNARD_JONES_14_BCOEF HBOND_ACOEF HBOND_BCOEF "
    "BOND_FORCE_CONSTANT BOND_EQUIL_VALUE BONDS_INC_HYDROGEN BONDS_WITHOUT_HYDROGEN "
    "ANGLE_FORCE_CONSTANT ANGLE_EQUIL_VALUE ANGLES_INC_HYDROGEN ANGLES_WITHOUT_HYDROGEN "
    "DIHEDRAL_FORCE_CONSTANT DIHEDRAL_PERIODICITY DIHEDRAL_PHASE DIHEDRALS_INC_HYDROGEN "
    "DIHEDRALS_WITHOUT_HYDROGEN SCEE_SCALE_FACTOR SCNB_SCALE_FACTOR IPOL "
    "CHARMM_UREY_BRADLEY_COUNT CHARMM_UREY_BRADLEY CHARMM_UREY_BRADLEY_FORCE_CONSTANT "
    "CHARMM_UREY_BRADLEY_EQUIL_VALUE CHARMM_NUM_IMPROPERS CHARMM_IMPROPERS CHARMM_NUM_IMPR_TYPES "
    "CHARMM_IMPROPER_FORCE_CONSTANT CHARMM_IMPROPER_PHASE CMAP_COUNT CMAP_RESOLUTION CMAP_INDEX "
    "CHARMM_CMAP_COUNT CHARMM_CMAP_RESOLUTION CHARMM_CMAP_INDEX";

/// Book-keeping, and parameters of methods that the mdin or IPOL would have to switch on.
constexpr std::string_view sections_without_effect =
    "FORCE_FIELD_TYPE SOLTY HBCUT JOIN_ARRAY IROTAT SOLVENT_POINTERS ATOMS_PER_MOLECULE "
    "BOX_DIMENSIONS RADIUS_SET RADII SCREEN POLARIZABILITY DIPOLE_DAMP_FACTOR RESIDUE_NUMBER "
    "RESIDUE_CHAINID RESIDUE_ICODE ATOM_ELEMENT ATOM_OCCUPANCY ATOM_BFACTOR ATOM_NUMBER "
    "ATOM_ALTLOC";

bool is_known(std::string_view flag) {
  return is_listed(flag, sections_read) || is_listed(flag, sections_without_effect) ||
         starts_with(flag, "CMAP_PARAMETER_") || starts_with(flag, "CHARMM_CMAP_PARAMETER_");
}

Pointers read_pointers(const PrmtopSections& sections) {
  const std::string flag = "POINTERS";
  constexpr std::size_t fewest = 30;
  const std::vector<int> values = sections.integers(flag, std::max(sections.size(flag), fewest));
  if (*std::min_element(values.begin(), values.end()) < 0 || values[0] == 0) {
    sections.refuse(flag, "holds a negative size, or no atoms");
  }
  const auto at = [&](std::size_t index) { return static_cast<std::size_t>(values[index]); };
  const auto forbid = [&](bool present, const char* what) {
    if (!present) return;
    sections.refuse(flag, fmt::format("asks for {}, which is not supported", what),
                    "build a plain periodic system, with solvateBox or solvateOct in tleap");
  };
  forbid(at(9) == 1, "locally enhanced sampling (NPARM)");
  forbid(at(20) != 0, "perturbed atoms (IFPERT)");
  forbid(at(29) != 0, "a solvent cap (IFCAP)");
  return {at(0),           at(1),  at(11), at(10), {at(2), at(12)}, {at(4), at(13)},
          {at(6), at(14)}, at(15), at(16), at(17), at(19)};
}

void refuse_other_physics(const PrmtopSections& sections, const Pointers& pointers) {
  const std::string remedy = "use a fixed-charge force field, or run this system with Amber";
  for (const std::string& flag : sections.flags()) {
    if (is_known(flag) || sections.size(flag) == 0) continue;
    sections.refuse(flag, "is not supported, and may hold an energy term",
                    "if it holds none, delete it from a copy of the prmtop");
  }
  if (sections.has("IPOL") && sections.integers("IPOL", 1)[0] != 0) {
    sections.refuse("IPOL", "asks for polarisation, which is not supported", remedy);
  }
  for (const char* flag : {"HBOND_ACOEF", "HBOND_BCOEF"}) {
    for (const double value : sections.reals(flag, pointers.ten_twelve_kinds)) {
      if (value != 0) sections.refuse(flag, "holds 10-12 terms, which are not supported", remedy);
    }
  }
}

Labels read_labels(const PrmtopSections& sections, const Pointers& pointers) {
  Labels labels;
  labels.atom_names = sections.names("ATOM_NAME", pointers.atoms);
  labels.atom_types = sections.names("AMBER_ATOM_TYPE", pointers.atoms);
  labels.residue_names = sections.names("RESIDUE_LABEL", pointers.residues);
  if (sections.has("TREE_CHAIN_CLASSIFICATION")) {
    labels.tree_types = sections.names("TREE_CHAIN_CLASSIFICATION", pointers.atoms);
  }
  if (sections.has("ATOMIC_NUMBER")) {
    labels.atomic_numbers = sections.integers("ATOMIC_NUMBER", pointers.atoms);
  }
  auto& starts = labels.residue_starts;
  for (const int first : sections.integers("RESIDUE_POINTER", pointers.residues)) {
    starts.push_back(static_cast<std::size_t>(first - 1));
  }
  starts.push_back(pointers.atoms);
  if (starts.front() != 0 || !std::is_sorted(starts.begin(), starts.end())) {
    sections.refuse("RESIDUE_POINTER", "does not rise from 1 to the last atom");
  }
  return labels;
}

/// A net charge under 0.01 e comes from rounding. Amber takes it off the atoms in equal shares.
void remove_rounding_residue(std::vector<double>& charges) {
  const double net = std::accumulate(charges.begin(), charges.end(), 0.0);
  if (std::abs(net) >= 0.01 * md::elementary_charge) return;
  for (double& charge : charges) charge -= net / static_cast<double>(charges.size());
}

void read_atoms(const PrmtopSections& sections, const Pointers& pointers, Topology& topology) {
  md::System& system = topology.system;
  system.charges = sections.reals("CHARGE", pointers.atoms);
  remove_rounding_residue(system.charges);
  system.masses = sections.reals("MASS", pointers.atoms);
  system.types = sections.integers("ATOM_TYPE_INDEX", pointers.atoms);
  for (std::size_t atom = 0; atom < pointers.atoms; ++atom) {
    if (topology.labels.atom_types[atom] == "EP") system.masses[atom] = 0;
    if (system.masses[atom] < 0) {
      sections.refuse("MASS", fmt::format("is negative for atom {}", atom + 1));
    }
    if (static_cast<std::size_t>(--system.types[atom]) >= pointers.types) {
      sections.refuse("ATOM_TYPE_INDEX", fmt::format("is out of range for atom {}", atom + 1));
    }
  }
}

md::LennardJonesTable read_lennard_jones(const PrmtopSections& sections, const Pointers& pointers,
                                         const TopologyOptions& options) {
  md::LennardJonesTable table;
  table.type_count = static_cast<int>(pointers.types);
  table.a = pair_table(sections, pointers, "LENNARD_JONES_ACOEF");
  table.b = pair_table(sections, pointers, "LENNARD_JONES_BCOEF");
  const std::string flag = "LENNARD_JONES_CCOEF";
  if (options.ion_induced_dipoles.value_or(sections.has(flag))) {
    if (!sections.has(flag)) {
      sections.refuse(flag, "is missing, but lj1264 = 1 needs it",
                      "add it with ParmEd's add12_6_4");
    }
    table.c = pair_table(sections, pointers, flag);
  }
  return table;
}

std::vector<std::array<int, 2>> read_exclusions(const PrmtopSections& sections,
                                                const Pointers& pointers) {
  const std::string flag = "EXCLUDED_ATOMS_LIST";
  const std::vector<int> counts = sections.integers("NUMBER_EXCLUDED_ATOMS", pointers.atoms);
  const std::vector<int> partners = sections.integers(flag, pointers.excluded);
  std::vector<std::array<int, 2>> pairs;
  pairs.reserve(partners.size());
  auto next = partners.begin();
  const int atoms = static_cast<int>(pointers.atoms);
  for (int atom = 0; atom < atoms; ++atom) {
    if (counts[atom] < 0 || counts[atom] > partners.end() - next) {
      sections.refuse(flag, fmt::format("ends before the exclusions of atom {}", atom + 1));
    }
    for (const auto end = next + counts[atom]; next != end; ++next) {
      const int partner = *next - 1;  // a 0 stands in for an empty list
      if (partner < -1 || partner >= atoms) {
        sections.refuse(flag, fmt::format("names atom {}, of {}", *next, atoms));
      }
      if (partner < 0 || partner == atom) continue;
      pairs.push_back({std::min(atom, partner), std::max(atom, partner)});
    }
  }
  if (!std::is_sorted(pairs.begin(), pairs.end())) std::sort(pairs.begin(), pairs.end());
  pairs.erase(std::unique(pairs.begin(), pairs.end()), pairs.end());
  return pairs;
}

}  // namespace

Topology parse_prmtop(std::string_view text, const std::string& file,
                      const TopologyOptions& options) {
  const PrmtopSections sections(text, file);
  const Pointers pointers = read_pointers(sections);
  refuse_other_physics(sections, pointers);

  Topology topology;
  for (const char* flag : {"TITLE", "CTITLE"}) {
    if (sections.has(flag)) topology.title = sections.first_line(flag);
  }
  topology.labels = read_labels(sections, pointers);
  read_atoms(sections, pointers, topology);
  topology.system.lennard_jones = read_lennard_jones(sections, pointers, options);
  topology.system.exclusions = read_exclusions(sections, pointers);
  add_bonded_terms(sections, pointers, options, topology.system);
  return topology;
}

}  // namespace lilliput::io::amber
