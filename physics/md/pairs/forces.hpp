// The direct-space forces: each cluster against its list, one chunk of lanes at a time.
#pragma once

#include "physics/md/pairs/list.hpp"
#include "physics/md/pairs/terms.hpp"

namespace lilliput::md {

template <class Real>
struct Pairs {
  Atoms<Real> atoms;
  PairList list;
  PairModel<Real> model;
};

/// On a GPU.
template <class Real>
void add_pair_forces(const Exec& exec, const Pairs<Real>& pairs, const Control* control,
                     Tallied tallied);

/// The most chunks whose forces on a member are summed in registers. The force on a listed atom
/// is the sum of `cluster_size` terms.
inline constexpr int run_length = 32;

template <Screening Method, bool Plain, bool Measure>
struct Variant {
  static constexpr Screening screening = Method;
  static constexpr bool plain = Plain;
  static constexpr bool measure = Measure;
};

/// Calls `run` with the variant to use. `Usual` is the traversal's faster form of table. Rare cases
/// share a variant that does more than they need.
template <Screening Usual, class Real, class Run>
void with_variant(const PairModel<Real>& model, bool measure, const Run& run) {
  const bool simplest = model.plain && !measure;
  if constexpr (std::is_same_v<Real, double>) {
    run(Variant<Screening::exact, false, true>{});
  } else if (model.screening == Screening::polynomial) {
    if (simplest) return run(Variant<Screening::polynomial, true, false>{});
    run(Variant<Screening::polynomial, false, true>{});
  } else if (model.screening == Screening::table && Usual != Screening::table) {
    if (simplest) return run(Variant<Screening::table, true, false>{});
    run(Variant<Screening::table, false, true>{});
  } else if (model.plain) {
    if (!measure) return run(Variant<Usual, true, false>{});
    run(Variant<Usual, true, true>{});
  } else {
    if (!measure) return run(Variant<Usual, false, false>{});
    run(Variant<Usual, false, true>{});
  }
}

/// Takes sites to angstroms from a cluster's first member. The subtraction is exact.
template <class Real>
struct ClusterFrame {
  Vec3<Coordinate<Real>> origin;
  Lattice<Coordinate<Real>> edges;
  Real unit;

  LILLIPUT_INLINE ClusterFrame(const Cell& cell, const Site<Real>& first) : origin(xyz(first)) {
    if constexpr (std::is_same_v<Real, float>) {
      edges = cell.ticks;
      unit = reciprocal(static_cast<float>(cell.ticks_per_angstrom));
    } else {
      edges = cell.reduced;
      unit = 1;
    }
  }

  /// The position and the charge.
  template <class V, class C, class Int>
  LILLIPUT_INLINE Row<V> locate(const Row<C>& site, Int code) const {
    const Vec3<C> shift = edges.combine(entry::shift_of(code).template as<C>());
    const Vec3<C> separation = xyz(site) - origin.template as<C>() + shift;
    return (separation.template as<V>() * V(unit)).with(bit_cast<V>(site.w));
  }
};

template <class Real>
struct Members {
  Row<Real> at[cluster_size];  ///< as `ClusterFrame::locate` gives them
  int table_row[cluster_size];
};

/// Axis by axis, and rounded alike in every variant.
template <class V>
LILLIPUT_INLINE Vec3<V> less_products(const Vec3<V>& sum, const Vec3<V>& a, const Vec3<V>& b) {
  return {fma(-a.x, b.x, sum.x), fma(-a.y, b.y, sum.y), fma(-a.z, b.z, sum.z)};
}

/// What a run of chunks adds up, lane by lane.
template <class V>
struct RunSums {
  Vec3<V> forces[cluster_size];
  V coulomb, lennard_jones;
  Vec3<V> virial;  ///< that of the listed atoms; `whole_virial` adds the members'

  LILLIPUT_INLINE void add_virial(const Vec3<V>& at, const Vec3<V>& force) {
    virial = less_products(virial, at, force);
  }

  template <class Real>
  LILLIPUT_INLINE Vec3<V> whole_virial(const Members<Real>& members) const {
    Vec3<V> sum = virial;
    LILLIPUT_UNROLL
    for (int i = 0; i < cluster_size; ++i) {
      sum = less_products(sum, xyz(members.at[i]).template as<V>(), forces[i]);
    }
    return sum;
  }
};

/// The listed atoms that the lanes hold. A traversal adds `coefficient(table, member)`, which
/// gives their entries in the model's table of that number.
template <class V, class Int>
struct Chunk {
  Row<V> at;  ///< as `ClusterFrame::locate` gives them
  Int detail;
};

template <class Kind, class Real, class Listed, class V>
LILLIPUT_INLINE PairTerm<V> van_der_waals(const PairModel<Real>& model, const Listed& chunk,
                                          int member, [[maybe_unused]] V r2, V inverse_r) {
  const V a12 = chunk.coefficient(0, member);
  const V b6 = chunk.coefficient(1, member);
  if constexpr (Kind::plain) {
    const bool has_root = Kind::screening == Screening::polynomial;
    return lennard_jones<Real>(has_root ? inverse_r * inverse_r : reciprocal(r2), a12, b6);
  } else {
    return general_lennard_jones(model, r2, inverse_r, a12, b6, chunk.coefficient(2, member));
  }
}

/// Adds the force of the listed atoms on member `i` to the sums, and to `total`.
template <class Kind, bool Masked, class Real, class Listed, class V>
LILLIPUT_INLINE void add_pair(const PairModel<Real>& model, const Row<Real> member, int i,
                              bool typed, const Listed& chunk, Vec3<V>& total, RunSums<V>& sums) {
  using Int = decltype(chunk.detail);
  const auto has_bit = [&](int shift) { return (chunk.detail & 1 << (shift + i)) != Int(0); };
  const Vec3<V> d = xyz(member).template as<V>() - xyz(chunk.at);
  const V true_r2 = fma(d.x, d.x, fma(d.y, d.y, fma(d.z, d.z, V(Real(tiny_r2)))));
  const auto excluded = has_bit(detail_word::excluded_shift);
  auto counted = true_r2 < V(model.cutoff2);
  if constexpr (Masked) counted = counted & !has_bit(detail_word::skipped_shift);

  V r2 = true_r2;
  if constexpr (Kind::measure) r2 = max(r2, V(Real(core_r2)));
  if constexpr (Kind::measure && Masked) r2 = select(excluded, true_r2, r2);
  const V inverse_r = rsqrt(r2);
  const V charges = chunk.at.w * member.w;
  const auto coulomb =
      screened_coulomb<Kind::screening, Masked, Int>(model, r2, inverse_r, excluded);
  V force = charges * coulomb.force;
  if constexpr (Kind::measure) sums.coulomb += select(counted, charges * coulomb.energy, V(0));
  if (typed) {
    const PairTerm<V> term = van_der_waals<Kind>(model, chunk, i, r2, inverse_r);
    force = Masked ? select(excluded, force, force + term.force) : force + term.force;
    if constexpr (Kind::measure) {
      const V energy = term.energy + term.force * (r2 - true_r2) * Real(0.5);
      sums.lennard_jones += select(Masked ? counted & !excluded : counted, energy, V(0));
    }
  }
  force = select(counted, force, V(0));
  total = multiply_add(d, force, total);
  sums.forces[i] = multiply_add(d, force, sums.forces[i]);
}

/// Gives the force on the listed atoms. Only the first `Typed` members get Lennard-Jones terms.
template <class Kind, int Typed, bool Masked, class Real, class Listed, class V>
LILLIPUT_INLINE Vec3<V> interact(const PairModel<Real>& model, const Members<Real>& members,
                                 const Listed& chunk, RunSums<V>& sums) {
  Vec3<V> total{V(0), V(0), V(0)};
  const auto add_member = [&](int i) {
    add_pair<Kind, Masked>(model, members.at[i], i, i < Typed, chunk, total, sums);
  };
  if constexpr (Kind::screening == Screening::exact) {
    LILLIPUT_NO_UNROLL
    for (int i = 0; i < cluster_size; ++i) add_member(i);
  } else {
    LILLIPUT_UNROLL
    for (int i = 0; i < cluster_size; ++i) add_member(i);
  }
  return Kind::measure ? capped<Real>(-total) : -total;
}

/// Picks the cheapest loop that serves the chunk that starts at `start`.
template <class Kind, class Real, class Listed, class V>
LILLIPUT_INLINE Vec3<V> interact(const PairModel<Real>& model, const Members<Real>& members,
                                 const ListHead& head, int start, const Listed& chunk,
                                 RunSums<V>& sums) {
  if constexpr (Kind::screening != Screening::exact) {
    if (start >= head.typed) return interact<Kind, 0, false>(model, members, chunk, sums);
    if (start >= head.masked) {
      return head.typed_members <= cluster_size / 2
                 ? interact<Kind, cluster_size / 2, false>(model, members, chunk, sums)
                 : interact<Kind, cluster_size, false>(model, members, chunk, sums);
    }
  }
  return interact<Kind, cluster_size, true>(model, members, chunk, sums);
}

}  // namespace lilliput::md
