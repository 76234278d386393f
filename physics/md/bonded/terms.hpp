// The bonded terms. A traversal gives each formula a `Lanes`, which holds as many terms of one
// bundle as its value type `V` has lanes:
//
//   parameter(k)       the kth of tables.hpp
//   separation(a, b)   from atom a to atom b, subtracted in double precision
//   push(a, force)     adds a force
//   tally(term, E)     adds an energy, if energies are wanted
//   any(condition)     whether it holds in any lane
#pragma once

#include "physics/md/bonded/angles.hpp"
#include "physics/md/bonded/tables.hpp"
#include "physics/md/device/atoms.hpp"
#include "physics/md/pairs/terms.hpp"
#include "platforms/kokkos.hpp"

namespace lilliput::md {

template <class Real>
struct BondedTerms {
  Atoms<Real> state;
  int bundle_count;
  const Bundle* bundles;
  const int* atoms;
  const Real* parameters;
  const Row<Real>* cmap_rows;
};

/// On a GPU. Adds to the listed forces and, if `measure` is set, to the tallies.
template <class Real>
void add_bonded_forces(const Exec& exec, const BondedTerms<Real>& terms, bool measure);

template <class Real, class Lanes>
struct Formulas {
  using V = typename Lanes::V;
  using Int = typename Lanes::Int;
  const BondedTerms<Real>& terms;
  const Lanes& lanes;

  LILLIPUT_INLINE void evaluate(const Bundle& bundle) const {
    switch (bundle.kind) {
      case Bonded::cmap:
        return cmap();
      case Bonded::dihedral:
        return dihedral(bundle.parameter_count / 2);
      case Bonded::improper:
        return improper();
      case Bonded::angle:
        return angle();
      case Bonded::bond:
      case Bonded::urey_bradley:
        return spring(bundle.kind == Bonded::bond ? Term::bond : Term::urey_bradley);
      case Bonded::one_four:
        return one_four();
      case Bonded::far_exclusion:
        return far_exclusion();
    }
  }

 private:
  LILLIPUT_INLINE void repel(const Vec3<V>& force) const {
    lanes.push(0, -force);
    lanes.push(1, force);
  }

  LILLIPUT_INLINE Twist<Real, V> twist_from(int atom) const {
    return {lanes.separation(atom, atom + 1), lanes.separation(atom + 1, atom + 2),
            lanes.separation(atom + 2, atom + 3)};
  }

  LILLIPUT_INLINE void turn(const Twist<Real, V>& twist, V torque) const {
    LILLIPUT_UNROLL
    for (int atom = 0; atom < 4; ++atom) lanes.push(atom, twist.gradient[atom] * torque);
  }

  LILLIPUT_INLINE void spring(Term term) const {
    const Vec3<V> d = lanes.separation(0, 1);
    const V r = sqrt(dot(d, d) + Real(tiny_r2));
    const V stretch = r - lanes.parameter(1);
    const V tension = lanes.parameter(0) * stretch;
    lanes.tally(term, tension * stretch);
    repel(d * (tension * Real(-2) * reciprocal(r)));
  }

  LILLIPUT_INLINE void angle() const {
    const Bend<Real, V> bend(lanes.separation(1, 0), lanes.separation(1, 2));
    const V excess = bend.angle - lanes.parameter(1);
    const V torque = lanes.parameter(0) * excess * Real(-2);
    lanes.tally(Term::angle, lanes.parameter(0) * excess * excess);
    lanes.push(0, bend.by_a * torque);
    lanes.push(1, (bend.by_a + bend.by_b) * -torque);
    lanes.push(2, bend.by_b * torque);
  }

  LILLIPUT_INLINE void dihedral(int harmonics) const {
    const Twist<Real, V> twist = twist_from(0);
    V energy = lanes.parameter(0);
    V torque(0);
    V cosine = twist.cosine;
    V sine = twist.sine;
    for (int n = 1; n <= harmonics; ++n) {
      const V a = lanes.parameter(2 * n - 1);
      const V b = lanes.parameter(2 * n);
      energy += a * cosine + b * sine;
      torque += (a * sine - b * cosine) * Real(n);
      const V next = cosine * twist.cosine - sine * twist.sine;
      sine = sine * twist.cosine + cosine * twist.sine;
      cosine = next;
    }
    lanes.tally(Term::dihedral, energy);
    turn(twist, torque);
  }

  LILLIPUT_INLINE void improper() const {
    const Twist<Real, V> twist = twist_from(0);
    const V cosine = lanes.parameter(1);
    const V sine = lanes.parameter(2);
    const V excess = arc_tangent<Real>(twist.sine * cosine - twist.cosine * sine,
                                       twist.cosine * cosine + twist.sine * sine);
    lanes.tally(Term::improper, lanes.parameter(0) * excess * excess);
    turn(twist, lanes.parameter(0) * excess * Real(-2));
  }

  LILLIPUT_INLINE void cmap() const {
    const Twist<Real, V> phi = twist_from(0);
    const Twist<Real, V> psi = twist_from(1);
    const V resolution = lanes.parameter(1);
    const V cells_per_radian = resolution * Real(0.5 / pi);
    const auto cell_of = [&](V position) {
      return select(position > V(0), max(min(floor(position), resolution - Real(1)), V(0)), V(0));
    };
    const V along_phi = (phi.angle() + Real(pi)) * cells_per_radian;
    const V along_psi = (psi.angle() + Real(pi)) * cells_per_radian;
    const V t = along_phi - cell_of(along_phi);
    const V u = along_psi - cell_of(along_psi);
    const Int cell(lanes.parameter(2) + cell_of(along_phi) * resolution + cell_of(along_psi));

    V energy(0);
    V by_t(0);
    V by_u(0);
    LILLIPUT_UNROLL
    for (int power = 3; power >= 0; --power) {
      const Row<V> c = look_up(terms.cmap_rows, cell * 4 + power);
      by_t = by_t * t + energy;
      energy = energy * t + c.x + u * (c.y + u * (c.z + u * c.w));
      by_u = by_u * t + c.y + u * (c.z * Real(2) + u * c.w * Real(3));
    }
    lanes.tally(Term::cmap, energy * lanes.parameter(0));
    by_t *= -cells_per_radian;
    by_u *= -cells_per_radian;
    lanes.push(0, phi.gradient[0] * by_t);
    LILLIPUT_UNROLL
    for (int k = 1; k < 4; ++k) lanes.push(k, phi.gradient[k] * by_t + psi.gradient[k - 1] * by_u);
    lanes.push(4, psi.gradient[3] * by_u);
  }

  LILLIPUT_INLINE void one_four() const {
    const Vec3<V> d = lanes.separation(0, 1);
    const V r2 = max(dot(d, d), V(Real(core_r2)));
    const V inverse_r = rsqrt(r2);
    const V coulomb = lanes.parameter(0) * inverse_r;
    const PairTerm<V> term =
        lennard_jones<Real>(inverse_r * inverse_r, lanes.parameter(1), lanes.parameter(2));
    lanes.tally(Term::one_four_coulomb, coulomb);
    lanes.tally(Term::one_four_lennard_jones,
                term.energy + term.force * (r2 - dot(d, d)) * Real(0.5));
    repel(d * (term.force + coulomb * inverse_r * inverse_r));
  }

  /// Beyond the cutoff the mesh gives an excluded pair all of q q' / r, which this takes back.
  LILLIPUT_INLINE void far_exclusion() const {
    const Vec3<V> d = lanes.separation(0, 1);
    const V r2 = dot(d, d) + Real(tiny_r2);
    const auto far = r2 >= V(Real(terms.state.cutoff * terms.state.cutoff));
    if (!lanes.any(far)) return;
    const V inverse_r = rsqrt(r2);
    const V energy = select(far, -lanes.parameter(0) * inverse_r, V(0));
    lanes.tally(Term::coulomb, energy);
    repel(d * (energy * inverse_r * inverse_r));
  }
};

}  // namespace lilliput::md
