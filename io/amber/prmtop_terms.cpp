#include "io/amber/prmtop_terms.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>

#include "physics/md/units.hpp"

namespace lilliput::io::amber {
namespace {

/// One row of a section that lists atoms and then a parameter index.
template <std::size_t N>
struct Row {
  std::array<int, N> atoms;
  std::size_t kind;
  bool marked;  ///< a minus sign on an atom: this dihedral brings no 1-4 pair
};

/// Amber's own terms give an atom's offset in a coordinate array; later ones count atoms from 1.
enum class Numbering { offsets, from_one };

class TermReader {
 public:
  TermReader(const PrmtopSections& sections, const Pointers& pointers, md::System& system)
      : sections_(sections), pointers_(pointers), system_(system) {}

  void add_bonds(const TopologyOptions& options) {
    const auto stiffness = sections_.reals("BOND_FORCE_CONSTANT", pointers_.bond_kinds);
    const auto length = sections_.reals("BOND_EQUIL_VALUE", pointers_.bond_kinds);
    std::vector<md::Bond> all;
    for (const bool hydrogen : {true, false}) {
      for (const auto& row : amber_rows<2>("BONDS", hydrogen, pointers_.bonds, length.size())) {
        all.push_back({row.atoms, stiffness[row.kind], length[row.kind]});
        if (has_extra_point(row)) continue;
        if (!hydrogen || options.hydrogen_bond_energies) system_.bonds.push_back(all.back());
        if (hydrogen && options.constrain_hydrogens) {
          system_.constraints.push_back({row.atoms, length[row.kind]});
        }
      }
    }
    add_extra_points(all);
  }

  void add_angles() {
    const auto stiffness = sections_.reals("ANGLE_FORCE_CONSTANT", pointers_.angle_kinds);
    const auto angle = sections_.reals("ANGLE_EQUIL_VALUE", pointers_.angle_kinds);
    for (const bool hydrogen : {true, false}) {
      for (const auto& row : amber_rows<3>("ANGLES", hydrogen, pointers_.angles, angle.size())) {
        if (has_extra_point(row) || stiffness[row.kind] == 0) continue;
        system_.angles.push_back({row.atoms, stiffness[row.kind], angle[row.kind]});
      }
    }
  }

  void add_dihedrals() {
    const std::size_t kinds = pointers_.dihedral_kinds;
    const auto height = sections_.reals("DIHEDRAL_FORCE_CONSTANT", kinds);
    const auto periodicity = periodicities();
    const auto phase = sections_.reals("DIHEDRAL_PHASE", kinds);
    std::vector<Row<4>> with_pairs;
    for (const bool hydrogen : {true, false}) {
      for (const auto& row : amber_rows<4>("DIHEDRALS", hydrogen, pointers_.dihedrals, kinds)) {
        if (has_extra_point(row)) continue;
        if (!row.marked) with_pairs.push_back(row);
        // In old files a negative periodicity says that the next parameters apply too.
        for (std::size_t kind = row.kind; kind < kinds; ++kind) {
          if (height[kind] != 0) {
            system_.dihedrals.push_back(
                {row.atoms, height[kind], std::abs(periodicity[kind]), exact_phase(phase[kind])});
          }
          if (periodicity[kind] >= 0) break;
        }
      }
    }
    add_one_four_pairs(with_pairs);
  }

  void add_urey_bradleys() {
    const std::string flag = "CHARMM_UREY_BRADLEY";
    if (!sections_.has(flag) && !sections_.has(flag + "_COUNT")) return;
    const auto [count, kinds] = counts<2>(flag + "_COUNT");
    const auto stiffness = sections_.reals(flag + "_FORCE_CONSTANT", kinds);
    const auto length = sections_.reals(flag + "_EQUIL_VALUE", kinds);
    for (const auto& row : rows<2>(flag, count, kinds, Numbering::from_one)) {
      system_.urey_bradleys.push_back({row.atoms, stiffness[row.kind], length[row.kind]});
    }
  }

  void add_impropers() {
    if (!sections_.has("CHARMM_IMPROPERS") && !sections_.has("CHARMM_NUM_IMPROPERS")) return;
    const auto [count] = counts<1>("CHARMM_NUM_IMPROPERS");
    const auto [kinds] = counts<1>("CHARMM_NUM_IMPR_TYPES");
    const auto stiffness = sections_.reals("CHARMM_IMPROPER_FORCE_CONSTANT", kinds);
    auto angle = sections_.reals("CHARMM_IMPROPER_PHASE", kinds);
    // Amber reads radians, whatever the file's comment says, but early ParmEd wrote degrees.
    for (double& each : angle) each *= std::abs(each) > 2 * md::pi ? md::pi / 180 : 1;
    for (const auto& row : rows<4>("CHARMM_IMPROPERS", count, kinds, Numbering::from_one)) {
      system_.impropers.push_back({row.atoms, stiffness[row.kind], angle[row.kind]});
    }
  }

  void add_cmaps(const std::string& prefix) {
    if (!sections_.has(prefix + "_INDEX") && !sections_.has(prefix + "_COUNT")) return;
    const auto [count, kinds] = counts<2>(prefix + "_COUNT");
    const std::size_t first_grid = system_.cmap_grids.size();
    std::size_t number = 0;
    for (const int resolution : sections_.integers(prefix + "_RESOLUTION", kinds)) {
      if (resolution < 4)
        sections_.refuse(prefix + "_RESOLUTION", "has a grid under 4 points wide");
      const auto side = static_cast<std::size_t>(resolution);
      const std::string flag = fmt::format("{}_PARAMETER_{:02}", prefix, ++number);
      system_.cmap_grids.push_back({resolution, sections_.reals(flag, side * side)});
    }
    for (const auto& row : rows<5>(prefix + "_INDEX", count, kinds, Numbering::from_one)) {
      system_.cmaps.push_back({row.atoms, static_cast<int>(first_grid + row.kind)});
    }
  }

 private:
  /// tleap writes 180 degrees as 3.141594, and Amber takes that to be pi.
  static double exact_phase(double phase) {
    return std::abs(phase - md::pi) <= 1e-3 ? md::pi : phase;
  }

  template <std::size_t N>
  [[nodiscard]] std::array<std::size_t, N> counts(const std::string& flag) const {
    const std::vector<int> values = sections_.integers(flag, N);
    if (*std::min_element(values.begin(), values.end()) < 0) sections_.refuse(flag, "is negative");
    std::array<std::size_t, N> sizes{};
    std::copy(values.begin(), values.end(), sizes.begin());
    return sizes;
  }

  template <std::size_t N>
  [[nodiscard]] std::vector<Row<N>> rows(const std::string& flag, std::size_t count,
                                         std::size_t kinds, Numbering numbering) const {
    const std::vector<int> values = sections_.integers(flag, count * (N + 1));
    std::vector<Row<N>> found(count);
    for (std::size_t index = 0; index < count; ++index) {
      const int* const given = &values[index * (N + 1)];
      Row<N>& row = found[index];
      row.kind = static_cast<std::size_t>(given[N] - 1);
      bool valid = row.kind < kinds;
      for (std::size_t i = 0; i < N; ++i) {
        const int atom = numbering == Numbering::offsets ? std::abs(given[i]) / 3 : given[i] - 1;
        valid &= atom >= 0 && atom < system_.atom_count() &&
                 (numbering == Numbering::from_one || given[i] % 3 == 0) &&
                 std::count(row.atoms.begin(), row.atoms.begin() + i, atom) == 0;
        row.atoms[i] = atom;
        row.marked |= given[i] < 0;
      }
      if (!valid) {
        sections_.refuse(flag, fmt::format("has bad atoms or parameters in term {}: {}", index + 1,
                                           fmt::join(given, given + N + 1, " ")));
      }
    }
    return found;
  }

  template <std::size_t N>
  [[nodiscard]] std::vector<Row<N>> amber_rows(const std::string& term, bool hydrogen,
                                               const std::array<std::size_t, 2>& sizes,
                                               std::size_t kinds) const {
    return rows<N>(term + (hydrogen ? "_INC_HYDROGEN" : "_WITHOUT_HYDROGEN"),
                   sizes[hydrogen ? 0 : 1], kinds, Numbering::offsets);
  }

  [[nodiscard]] bool is_extra_point(int atom) const { return system_.masses[atom] == 0; }

  template <std::size_t N>
  [[nodiscard]] bool has_extra_point(const Row<N>& row) const {
    return std::any_of(row.atoms.begin(), row.atoms.end(),
                       [this](int atom) { return is_extra_point(atom); });
  }

  [[nodiscard]] std::vector<int> periodicities() const {
    const std::string flag = "DIHEDRAL_PERIODICITY";
    std::vector<int> whole;
    for (const double value : sections_.reals(flag, pointers_.dihedral_kinds)) {
      if (std::abs(value - std::round(value)) > 1e-6 || std::abs(value) > 100) {
        sections_.refuse(flag, fmt::format("holds {}, which is not a small whole number", value));
      }
      whole.push_back(static_cast<int>(std::lround(value)));
    }
    return whole;
  }

  void add_one_four_pairs(const std::vector<Row<4>>& dihedrals) {
    const auto divisors = [this](const std::string& flag, double usual) {
      return sections_.has(flag) ? sections_.reals(flag, pointers_.dihedral_kinds)
                                 : std::vector<double>(pointers_.dihedral_kinds, usual);
    };
    const bool own_table =
        sections_.has("LENNARD_JONES_14_ACOEF") || sections_.has("LENNARD_JONES_14_BCOEF");
    const auto coulomb = divisors("SCEE_SCALE_FACTOR", own_table ? 1 : 1.2);
    const auto dispersion = divisors("SCNB_SCALE_FACTOR", own_table ? 1 : 2);
    md::LennardJonesTable table = system_.lennard_jones;
    if (own_table) {
      table.a = pair_table(sections_, pointers_, "LENNARD_JONES_14_ACOEF");
      table.b = pair_table(sections_, pointers_, "LENNARD_JONES_14_BCOEF");
    }
    for (const Row<4>& row : dihedrals) {
      const int i = row.atoms[0];
      const int j = row.atoms[3];
      if (coulomb[row.kind] == 0 || dispersion[row.kind] == 0) {
        sections_.refuse(coulomb[row.kind] == 0 ? "SCEE_SCALE_FACTOR" : "SCNB_SCALE_FACTOR",
                         fmt::format("divides the 1-4 pair of atoms {} and {} by 0", i + 1, j + 1));
      }
      const std::size_t pair = system_.types[i] * pointers_.types + system_.types[j];
      system_.one_four_pairs.push_back({{i, j},
                                        system_.charges[i] * system_.charges[j] / coulomb[row.kind],
                                        table.a[pair] / dispersion[row.kind],
                                        table.b[pair] / dispersion[row.kind]});
    }
  }

  /// A four-site water is an atom bonded to one massless site and to two atoms that are bonded to
  /// nothing else but each other.
  void add_extra_points(const std::vector<md::Bond>& bonds) {
    if (std::count(system_.masses.begin(), system_.masses.end(), 0.0) == 0) return;
    struct Neighbours {
      std::size_t count = 0;
      std::array<int, 3> atoms{};
      double length = 0;
    };
    std::vector<Neighbours> neighbours(pointers_.atoms);
    for (const md::Bond& bond : bonds) {
      for (const int end : {0, 1}) {
        Neighbours& own = neighbours[bond.atoms[end]];
        own.atoms[std::min<std::size_t>(own.count++, 2)] = bond.atoms[1 - end];
        own.length = bond.length;
      }
    }
    for (int point = 0; point < system_.atom_count(); ++point) {
      if (!is_extra_point(point)) continue;
      const int oxygen = neighbours[point].atoms[0];
      std::array<int, 3> others = neighbours[oxygen].atoms;
      std::stable_partition(others.begin(), others.end(), [&](int atom) { return atom != point; });
      const auto is_hydrogen = [&](int atom, int twin) {
        const Neighbours& own = neighbours[atom];
        const bool to_twin = own.count == 2 && (own.atoms[0] == twin || own.atoms[1] == twin);
        return !is_extra_point(atom) && (own.count == 1 || to_twin);
      };
      if (neighbours[point].count != 1 || neighbours[oxygen].count != 3 || is_extra_point(oxygen) ||
          !is_hydrogen(others[0], others[1]) || !is_hydrogen(others[1], others[0])) {
        sections_.refuse(
            "MASS",
            fmt::format("makes atom {} an extra point of a kind that is not supported", point + 1),
            "use a model whose only extra points are those of four-site waters");
      }
      system_.extra_points.push_back(
          {point, oxygen, {others[0], others[1]}, neighbours[point].length});
    }
  }

  const PrmtopSections& sections_;
  const Pointers& pointers_;
  md::System& system_;
};

}  // namespace

std::vector<double> pair_table(const PrmtopSections& sections, const Pointers& pointers,
                               const std::string& flag) {
  const std::string index_flag = "NONBONDED_PARM_INDEX";
  const std::vector<int> indices = sections.integers(index_flag, pointers.types * pointers.types);
  const std::vector<double> values =
      sections.reals(flag, pointers.types * (pointers.types + 1) / 2);
  std::vector<double> table;
  table.reserve(indices.size());
  for (const int index : indices) {
    if (index == 0 || index > static_cast<std::ptrdiff_t>(values.size())) {
      sections.refuse(index_flag, fmt::format("holds {}, which is not a row of {}", index, flag));
    }
    // A negative index points to the 10-12 term, which is known by now to be zero.
    table.push_back(index > 0 ? values[index - 1] : 0);
  }
  return table;
}

void add_bonded_terms(const PrmtopSections& sections, const Pointers& pointers,
                      const TopologyOptions& options, md::System& system) {
  TermReader reader(sections, pointers, system);
  reader.add_bonds(options);
  reader.add_angles();
  reader.add_dihedrals();
  reader.add_urey_bradleys();
  reader.add_impropers();
  reader.add_cmaps("CMAP");
  reader.add_cmaps("CHARMM_CMAP");
}

}  // namespace lilliput::io::amber
