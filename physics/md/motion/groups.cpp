#include "physics/md/motion/groups.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "core/error.hpp"
#include "platforms/math.hpp"

namespace lilliput::md {
namespace {

[[noreturn]] void refuse(int atom) {
  throw InputError{
      fmt::format("topology, atom {}", atom + 1),
      "the constraints on this atom form neither a rigid water nor up to four bonds to one atom",
      "constrain only bonds to hydrogen (ntc=2), or none (ntc=1)"};
}

/// An atom and those that constraints hold to it; or the atoms of any other group.
struct Star {
  static constexpr int max_bonds = Tile::most_members - 1;
  int bonds;
  int atoms[max_bonds + 1];
  double length2[max_bonds];
};

class Grouping {
 public:
  Grouping(const System& system, Groups& groups)
      : system_(system), groups_(groups), links_(system.masses.size()), taken_(links_.size()) {
    for (const auto& [atoms, length] : system.constraints) {
      link(atoms[0], atoms[1], length);
      link(atoms[1], atoms[0], length);
    }
  }

  void add_all() {
    for (const ExtraPoint& point : system_.extra_points) {
      add_water({3, {point.oxygen, point.hydrogens[0], point.hydrogens[1], point.atom}, {}},
                point.distance);
    }
    for (int atom = 0; atom < system_.atom_count(); ++atom) {
      if (!taken_[atom]) add_group_around(atom);
    }
    if (const auto left = std::find(taken_.begin(), taken_.end(), false); left != taken_.end()) {
      refuse(static_cast<int>(left - taken_.begin()));
    }
    add_free_tiles();
    // The stars take longest, and so start first.
    std::stable_sort(groups_.tiles.begin(), groups_.tiles.end(), [](const Tile& a, const Tile& b) {
      return std::pair(a.kind, -a.members) < std::pair(b.kind, -b.members);
    });
  }

 private:
  void link(int atom, int other, double length) {
    Star& star = links_[atom];
    if (star.bonds == Star::max_bonds) refuse(atom);
    star.atoms[0] = atom;
    star.length2[star.bonds] = length * length;
    star.atoms[++star.bonds] = other;
  }

  /// 0 if no constraint joins them.
  double length2(int atom, int other) const {
    const Star& star = links_[atom];
    for (int bond = 0; bond < star.bonds; ++bond) {
      if (star.atoms[bond + 1] == other) return star.length2[bond];
    }
    return 0;
  }

  void take(int atom) {
    if (taken_[atom]) refuse(atom);
    taken_[atom] = true;
  }

  bool is_apex_of_water(int atom, int first, int second) const {
    return links_[atom].bonds == 2 && links_[first].bonds == 2 && links_[second].bonds == 2 &&
           length2(first, second) > 0 && length2(atom, first) > 0 &&
           length2(atom, first) == length2(atom, second) &&
           system_.masses[first] == system_.masses[second];
  }

  /// Does nothing if the atom is not the centre of its group.
  void add_group_around(int atom) {
    const Star& star = links_[atom];
    const int* const ends = star.atoms + 1;
    if (star.bonds == 0) {
      take(atom);
      free_atoms_.push_back(atom);
    } else if (is_apex_of_water(atom, ends[0], ends[1])) {
      add_water(star, 0);
    } else if (std::all_of(ends, ends + star.bonds,
                           [&](int end) { return links_[end].bonds == 1; })) {
      add_to_tile(Tile::Kind::star, 0, star);
    }
  }

  void open_tile(Tile::Kind kind, int members, int parameters) {
    groups_.tiles.push_back({kind, members, static_cast<int>(groups_.atoms.size()), parameters});
    groups_.atoms.insert(groups_.atoms.end(), Index{members} * Tile::width, -1);
  }

  void add_to_tile(Tile::Kind kind, int shape, const Star& group) {
    const bool is_star = kind == Tile::Kind::star;
    auto& [tile, count] = open_tiles_[{kind, group.bonds, shape}];
    if (count % Tile::width == 0) {
      std::vector<double>& lengths2 = groups_.lengths2;
      open_tile(kind, group.bonds + 1, is_star ? static_cast<int>(lengths2.size()) : shape);
      for (int k = 0; is_star && k < group.bonds; ++k) {
        lengths2.insert(lengths2.end(), Tile::width, group.length2[k]);
      }
      tile = groups_.tiles.back();
    }
    const int lane = count++ % Tile::width;
    for (int k = 0; k <= group.bonds; ++k) {
      take(group.atoms[k]);
      groups_.atoms[tile.first_atom + k * Tile::width + lane] = group.atoms[k];
    }
    for (int k = 0; is_star && k < group.bonds; ++k) {
      groups_.lengths2[tile.parameters + k * Tile::width + lane] = group.length2[k];
    }
  }

  void add_free_tiles() {
    constexpr int members = 4;
    constexpr std::size_t places = std::size_t{members} * Tile::width;
    for (std::size_t first = 0; first < free_atoms_.size(); first += places) {
      open_tile(Tile::Kind::free, members, 0);
      std::copy_n(&free_atoms_[first], std::min(places, free_atoms_.size() - first),
                  &groups_.atoms[groups_.tiles.back().first_atom]);
    }
  }

  void add_water(const Star& water, double extra_distance) {
    const int oxygen = water.atoms[0];
    const int first = water.atoms[1];
    const int second = water.atoms[2];
    const bool rigid = is_apex_of_water(oxygen, first, second);
    for (int k = rigid ? 3 : 0; k <= water.bonds; ++k) {
      if (links_[water.atoms[k]].bonds > 0) refuse(water.atoms[k]);
    }

    const double share = 1 / (2 + system_.masses[oxygen] / system_.masses[first]);
    const double half_span = std::sqrt(length2(first, second)) / 2;
    const double height = std::sqrt(length2(oxygen, first) - half_span * half_span);
    const auto [known, is_new] = shapes_.try_emplace({share, half_span, height, extra_distance},
                                                     static_cast<int>(shapes_.size()));
    if (is_new) {
      groups_.shapes.push_back(
          {rigid, 2 * share * height, (1 - 2 * share) * height, half_span, share, extra_distance});
    }
    add_to_tile(Tile::Kind::water, known->second, water);
  }

  const System& system_;
  Groups& groups_;
  std::vector<Star> links_;  ///< by atom
  std::vector<bool> taken_;
  std::map<std::array<double, 4>, int> shapes_;
  std::vector<int> free_atoms_;
  /// By kind, bonds and shape: the latest tile, and the number of groups in all such tiles.
  std::map<std::tuple<Tile::Kind, int, int>, std::pair<Tile, int>> open_tiles_;
};

}  // namespace

Groups::Groups(const System& system) { Grouping(system, *this).add_all(); }

}  // namespace lilliput::md
