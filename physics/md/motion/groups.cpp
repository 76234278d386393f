#include "physics/md/motion/groups.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "core/error.hpp"

namespace lilliput::md {
namespace {

[[noreturn]] void refuse(int atom) {
  throw InputError{
      fmt::format("topology, atom {}", atom + 1),
      "the constraints on this atom form neither a rigid water nor up to four bonds to one atom",
      "constrain only bonds to hydrogen (ntc=2), or none (ntc=1)"};
}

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
      add_water({{point.oxygen, point.hydrogens[0], point.hydrogens[1]}, point.atom},
                point.distance);
    }
    for (int atom = 0; atom < system_.atom_count(); ++atom) {
      if (!taken_[atom]) add_group_around(atom);
    }
    if (const auto left = std::find(taken_.begin(), taken_.end(), false); left != taken_.end()) {
      refuse(static_cast<int>(left - taken_.begin()));
    }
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
      groups_.free_atoms.push_back(atom);
    } else if (is_apex_of_water(atom, ends[0], ends[1])) {
      add_water({{atom, ends[0], ends[1]}, -1}, 0);
    } else if (std::all_of(ends, ends + star.bonds,
                           [&](int end) { return links_[end].bonds == 1; })) {
      std::for_each(star.atoms, ends + star.bonds, [&](int member) { take(member); });
      groups_.stars.push_back(star);
    }
  }

  void add_water(const Water& water, double extra_distance) {
    const auto [oxygen, first, second] = water.atoms;
    const bool rigid = is_apex_of_water(oxygen, first, second);
    for (const int atom : water.atoms) {
      if (!rigid && links_[atom].bonds > 0) refuse(atom);
      take(atom);
    }
    if (water.extra_point >= 0) take(water.extra_point);

    const double share = 1 / (2 + system_.masses[oxygen] / system_.masses[first]);
    const double half_span = std::sqrt(length2(first, second)) / 2;
    const double height = std::sqrt(length2(oxygen, first) - half_span * half_span);
    const auto [known, is_new] = shapes_.try_emplace({share, half_span, height, extra_distance},
                                                     static_cast<int>(shapes_.size()));
    if (is_new) {
      groups_.shapes.push_back(
          {rigid, 2 * share * height, (1 - 2 * share) * height, half_span, share, extra_distance});
    }
    groups_.waters.push_back(water);
    groups_.water_shapes.push_back(known->second);
  }

  const System& system_;
  Groups& groups_;
  std::vector<Star> links_;  ///< by atom
  std::vector<bool> taken_;
  std::map<std::array<double, 4>, int> shapes_;
};

}  // namespace

Groups::Groups(const System& system) {
  Grouping(system, *this).add_all();
  std::stable_sort(stars.begin(), stars.end(),
                   [](const Star& a, const Star& b) { return a.bonds > b.bonds; });
}

}  // namespace lilliput::md
