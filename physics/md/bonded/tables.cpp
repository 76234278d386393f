#include "physics/md/bonded/tables.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "physics/md/cmap_spline.hpp"
#include "platforms/math.hpp"

namespace lilliput::md {
namespace {

/// `parameters_of` gives a container of doubles; those of a bundle need not be equally long.
template <class Item, class Parameters>
void append(BondedTables& tables, Bonded kind, const std::vector<Item>& items,
            const Parameters& parameters_of) {
  for (std::size_t first = 0; first < items.size(); first += bundle_size) {
    const std::size_t count = std::min<std::size_t>(bundle_size, items.size() - first);
    const std::size_t atoms_at = tables.atoms.size();
    const std::size_t parameters_at = tables.parameters.size();
    for (std::size_t k = 0; k < items[first].atoms.size(); ++k) {
      for (std::size_t lane = 0; lane < bundle_size; ++lane) {
        tables.atoms.push_back(items[first + lane % count].atoms[k]);
      }
    }
    std::size_t fields = 0;
    for (std::size_t lane = 0; lane < count; ++lane) {
      const auto& values = parameters_of(items[first + lane]);
      fields = std::max(fields, values.size());
      tables.parameters.resize(parameters_at + fields * bundle_size);
      for (std::size_t k = 0; k < values.size(); ++k) {
        tables.parameters[parameters_at + k * bundle_size + lane] = values[k];
      }
    }
    tables.bundles.push_back({kind, static_cast<std::int16_t>(items[first].atoms.size()),
                              static_cast<std::int16_t>(fields),
                              static_cast<int>(atoms_at / bundle_size),
                              static_cast<int>(parameters_at / bundle_size)});
  }
}

struct Series {
  std::array<int, 4> atoms;
  std::vector<double> coefficients;
};

/// Terms on the same atoms, which stand together in a topology, become one Fourier series.
std::vector<Series> merged(const std::vector<Dihedral>& dihedrals) {
  std::vector<Series> all;
  for (const Dihedral& term : dihedrals) {
    if (term.height == 0) continue;
    if (all.empty() || all.back().atoms != term.atoms) all.push_back({term.atoms, {0}});
    std::vector<double>& series = all.back().coefficients;
    const std::size_t n = std::abs(term.periodicity);
    series.resize(std::max(series.size(), 2 * n + 1));
    series[0] += term.height;
    series[n == 0 ? 0 : 2 * n - 1] += term.height * std::cos(term.phase);
    if (n > 0)
      series[2 * n] += term.height * std::sin(term.periodicity < 0 ? -term.phase : term.phase);
  }
  return all;
}

struct Pair {
  std::array<int, 2> atoms;
};

/// The pair loop corrects the excluded pairs within the cutoff. These are the ones that could lie
/// beyond it, as across a gap in a chain: all that constraints do not hold together.
std::vector<Pair> loose_exclusions(const System& system) {
  std::vector<int> group(system.masses.size());
  std::iota(group.begin(), group.end(), 0);
  for (const Constraint& constraint : system.constraints) {
    const auto [a, b] = constraint.atoms;
    group[a] = group[b] = std::min(group[a], group[b]);
  }
  for (const ExtraPoint& point : system.extra_points) group[point.atom] = group[point.oxygen];
  std::vector<Pair> pairs;
  for (const auto& atoms : system.exclusions) {
    if (group[atoms[0]] != group[atoms[1]]) pairs.push_back({atoms});
  }
  return pairs;
}

void append_cmaps(BondedTables& tables, const System& system) {
  std::vector<double> first_cells;
  for (const CmapGrid& grid : system.cmap_grids) {
    first_cells.push_back(static_cast<double>(tables.cmap_cells.size()) / 16);
    const std::vector<double> cells = cmap_coefficients(grid);
    tables.cmap_cells.insert(tables.cmap_cells.end(), cells.begin(), cells.end());
  }
  append(tables, Bonded::cmap, system.cmaps, [&](const Cmap& term) {
    return std::array<double, 3>{1, static_cast<double>(system.cmap_grids[term.grid].resolution),
                                 first_cells[term.grid]};
  });
}

void mark_listed(BondedTables& tables, const System& system) {
  tables.listed_bits.resize(system.atom_count() / 32 + 1);
  const auto mark = [&](int atom) {
    tables.listed_bits[atom / 32] |= 1U << atom % 32;
    tables.listed_count = max(tables.listed_count, atom + 1);
  };
  std::for_each(tables.atoms.begin(), tables.atoms.end(), mark);
  tables.restrained_atoms = atoms_in_restraints(system);
  for (const int atom : tables.restrained_atoms) mark(atom);
}

}  // namespace

BondedTables::BondedTables(const System& system) {
  const auto spring = [](const Bond& bond) { return std::array{bond.stiffness, bond.length}; };
  append_cmaps(*this, system);
  append(*this, Bonded::dihedral, merged(system.dihedrals),
         [](const Series& series) { return series.coefficients; });
  append(*this, Bonded::improper, system.impropers, [](const Improper& term) {
    return std::array{term.stiffness, std::cos(term.angle), std::sin(term.angle)};
  });
  append(*this, Bonded::angle, system.angles, [](const Angle& term) {
    return std::array{term.stiffness, term.angle};
  });
  append(*this, Bonded::bond, system.bonds, spring);
  append(*this, Bonded::urey_bradley, system.urey_bradleys, spring);
  append(*this, Bonded::one_four, system.one_four_pairs, [](const OneFourPair& pair) {
    return std::array{pair.charge_product, 12 * pair.a, 6 * pair.b};
  });
  append(*this, Bonded::far_exclusion, loose_exclusions(system), [&](const Pair& pair) {
    return std::array{system.charges[pair.atoms[0]] * system.charges[pair.atoms[1]]};
  });
  mark_listed(*this, system);
}

}  // namespace lilliput::md
