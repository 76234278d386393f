#pragma once

#include <array>
#include <optional>
#include <vector>

#include "physics/md/geometry.hpp"

// What is simulated. Atoms count from 0, angles are in radians, and units.hpp gives the rest.

namespace lilliput::md {

/// E = stiffness (r - length)^2
struct Bond {
  std::array<int, 2> atoms;
  double stiffness, length;
};

/// E = stiffness (theta - angle)^2
struct Angle {
  std::array<int, 3> atoms;
  double stiffness, angle;
};

/// E = height (1 + cos(periodicity phi - phase)); Amber's impropers take this form too.
struct Dihedral {
  std::array<int, 4> atoms;
  double height;
  int periodicity;
  double phase;
};

/// CHARMM's improper: E = stiffness (phi - angle)^2
struct Improper {
  std::array<int, 4> atoms;
  double stiffness, angle;
};

/// E = charge_product / r + a / r^12 - b / r^6, with the 1-4 scale factors already applied.
struct OneFourPair {
  std::array<int, 2> atoms;
  double charge_product, a, b;
};

/// A correction map: energies[i * resolution + j] at phi = -pi + 2 pi i / resolution, psi likewise.
struct CmapGrid {
  int resolution;
  std::vector<double> energies;
};

/// Phi is the dihedral of the first four atoms, psi that of the last four.
struct Cmap {
  std::array<int, 5> atoms;
  int grid;
};

/// A distance held fixed. Constraints may form rigid three-site waters, and stars of up to four
/// bonds around one atom.
struct Constraint {
  std::array<int, 2> atoms;
  double length;
};

/// The massless site of a four-site water: `distance` from the oxygen, along the bisector.
struct ExtraPoint {
  int atom, oxygen;
  std::array<int, 2> hydrogens;
  double distance;
};

/// E = stiffness |x - reference|^2
struct PositionRestraint {
  int atom;
  double stiffness;
  Point reference;
};

/// Flat between r2 and r3, parabolic (k2, k3, with no half) out to r1 and r4, and linear beyond.
struct Well {
  double r1, r2, r3, r4, k2, k3;
};

/// Restrains the distance between two sites, the angle of three or the torsion of four. A site is
/// the centre of mass of its atoms.
struct GeometricRestraint {
  std::vector<std::vector<int>> sites;
  Well well;
  std::optional<Well> final_well;  ///< reached linearly between the two steps below
  long first_step = 0;
  long last_step = 0;  ///< 0: it acts to the end
};

/// E = a / r^12 - b / r^6 - c / r^4, each table indexed by [type_i * type_count + type_j].
struct LennardJonesTable {
  int type_count = 0;
  std::vector<double> a, b;
  std::vector<double> c;  ///< empty without the 12-6-4 model
};

struct System {
  std::vector<double> masses;   ///< 0 for extra points only
  std::vector<double> charges;  ///< in the units of a prmtop: E = q q' / r
  std::vector<int> types;       ///< rows of `lennard_jones`
  LennardJonesTable lennard_jones;
  std::vector<std::array<int, 2>> exclusions;  ///< each pair once, the 1-4 pairs among them

  std::vector<Bond> bonds;  ///< without those that ntf drops
  std::vector<Angle> angles;
  std::vector<Dihedral> dihedrals;
  std::vector<OneFourPair> one_four_pairs;
  std::vector<Bond> urey_bradleys;
  std::vector<Improper> impropers;
  std::vector<CmapGrid> cmap_grids;
  std::vector<Cmap> cmaps;

  std::vector<Constraint> constraints;
  std::vector<ExtraPoint> extra_points;

  std::vector<PositionRestraint> position_restraints;
  /// All atoms of the reference structure, whose molecules follow the box as it changes. Needed
  /// only for position restraints at constant pressure.
  std::vector<Point> reference_positions;
  std::vector<GeometricRestraint> geometric_restraints;

  [[nodiscard]] int atom_count() const { return static_cast<int>(masses.size()); }
};

/// For each atom, its molecule: the sets that bonds, constraints and extra points connect, numbered
/// in the order of their first atoms.
std::vector<int> molecule_of_each_atom(const System& system);

/// The atoms of all restraints, once for each that has them.
std::vector<int> atoms_in_restraints(const System& system);

/// Molecules are whole, and stay so: the library never wraps positions.
struct State {
  std::vector<Point> positions;
  std::vector<Point> velocities;  ///< half a step behind; empty if there are none
  Box box;
  double time = 0;  ///< ps
};

}  // namespace lilliput::md
