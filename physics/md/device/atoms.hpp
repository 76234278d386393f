// The state on the device. Positions and velocities are doubles, in the topology's order but for
// the waters. Each kind of force reads a copy of the positions made for it, and has a sum of its
// own, so that all three can run at once.
#pragma once

#include "physics/md/device/control.hpp"

namespace lilliput::md {

/// The slots of the pair list come in clusters of this many.
inline constexpr int cluster_size = 8;

/// An atom in the pair loop: its coordinates in the brick, and the bits of its charge.
template <class Real>
using Site = Row<Coordinate<Real>>;

/// Where the last search found an atom.
struct alignas(16) Anchor {
  Vec3<float> fraction;  ///< of the brick's sides
  int slot;
};

/// All that follows from an atom's position. Kept apart from its storing, so that a thread can
/// work out several atoms before it writes any.
template <class Real>
struct Placement {
  Site<Real> site;
  Row<Real> mesh_point;
  int slot;
  bool strayed;  ///< so far from its anchor that the pair list could miss a pair
};

/// Arrays by atom end with one more, which has no charge and fills empty slots.
template <class Real>
struct Atoms {
  int count;
  Row<double>* positions;   ///< with the inverse mass, 0 for an extra point
  Row<double>* velocities;  ///< with the charge
  const int* names;         ///< the numbers in the topology

  double cutoff, list_radius;
  Anchor* anchors;
  Row<int>* images;       ///< the edges to take off a position to reach the brick
  Site<Real>* sites;      ///< by slot
  ForceSum* pair_forces;  ///< by slot

  // Both are null where the mesh uses the sites and the pair forces.
  Row<Real>* mesh_points;  ///< fractions of the edges in [0, 1], and the charge
  Row<Real>* mesh_forces;

  int listed_count;  ///< later atoms, the solvent as a rule, are in no bonded term or restraint
  ForceSum* listed_forces;
  const std::uint32_t* listed_bits;  ///< by atom: whether it is in any

  LILLIPUT_INLINE bool is_listed(unsigned atom) const {
    return (listed_bits[atom / 32] >> atom % 32 & 1) != 0;
  }

  Tallies tallies;

  /// No pair can have come from beyond the list's radius to within the cutoff while every atom
  /// stays this near its anchor. Both the anchors and that radius follow the box.
  LILLIPUT_INLINE double leeway(const Control& control) const {
    const Vector ratio = times(control.cell.edges.diagonal(), control.searched_inverse_brick);
    return max(0.5 * (list_radius * min(ratio.x, min(ratio.y, ratio.z)) - cutoff), 0.0);
  }

  /// `home` is a position in the brick, and `anchor` the fractions at which the search found it.
  template <class V, class F>
  LILLIPUT_INLINE auto has_strayed(const Control& control, const Vec3<V>& home,
                                   const Vec3<F>& anchor) const {
    const Vec3<V> brick = control.cell.edges.diagonal().as<V>();
    const Vec3<V> moved = home - times(anchor.template as<V>(), brick);
    const double limit = leeway(control);
    return F(dot(moved, moved) - limit * limit) >= F(0);
  }

  LILLIPUT_INLINE Vector in_brick(const Cell& cell, int atom, const Vector& position) const {
    const Row<int> image = images[atom];
    return position - cell.reduced.combine(xyz(image).as<double>());
  }

  LILLIPUT_INLINE static Site<Real> site_of(const Cell& cell, const Vector& in_brick,
                                            double charge) {
    return {cell.coordinate<Real>(in_brick.x), cell.coordinate<Real>(in_brick.y),
            cell.coordinate<Real>(in_brick.z), bit_cast<Coordinate<Real>>(Real(charge))};
  }

  LILLIPUT_INLINE Placement<Real> place(const Control& control, int atom, const Vector& position,
                                        double charge) const {
    const Cell& cell = control.cell;
    const Anchor anchor = anchors[atom];
    const Vector home = in_brick(cell, atom, position);
    const Vector turns = cell.inverse.combine(position);
    const Vector fraction = turns - Vector{floor(turns.x), floor(turns.y), floor(turns.z)};
    return {site_of(cell, home, charge), fraction.as<Real>().with(Real(charge)), anchor.slot,
            has_strayed(control, home, anchor.fraction)};
  }

  /// Hands a position to the forces of step `next`.
  LILLIPUT_INLINE void publish(Control& control, int next, int atom,
                               const Placement<Real>& placement) const {
    sites[placement.slot] = placement.site;
    if (mesh_points != nullptr) mesh_points[atom] = placement.mesh_point;
    if (placement.strayed) atomic_max(&control.search_step, next);
  }

  LILLIPUT_INLINE void move(Control& control, int next, int atom, const Vector& position) const {
    const Placement<Real> placement = place(control, atom, position, velocities[atom].w);
    positions[atom] = position.with(positions[atom].w);
    publish(control, next, atom, placement);
  }

  LILLIPUT_INLINE Vector nonbonded_force(int atom, double mesh_weight) const {
    const Row<Real> mesh = mesh_forces != nullptr ? mesh_forces[atom] : Row<Real>{};
    const ForceSum pairs = pair_forces[anchors[atom].slot];
    return decode_force<Real>(pairs) + xyz(mesh).template as<double>() * mesh_weight;
  }

  LILLIPUT_INLINE Vector force(int atom, double mesh_weight) const {
    const ForceSum listed = listed_forces[is_listed(atom) ? atom : listed_count];
    return nonbonded_force(atom, mesh_weight) + decode_force<Real>(listed);
  }

  LILLIPUT_INLINE void clear_force(int atom, int slot) const {
    pair_forces[slot] = {};
    if (is_listed(atom)) listed_forces[atom] = {};
  }
};

}  // namespace lilliput::md
