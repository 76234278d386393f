// The pair interactions, for any value type V: one lane in a GPU thread, a pack on a host. Nothing
// here branches on a pair.
#pragma once

#include "physics/md/pairs/model.hpp"
#include "physics/md/spline_table.hpp"

namespace lilliput::md {

template <class V>
struct PairTerm {
  V energy;
  V force;  ///< over r; positive if it repels
};

/// Added to every r^2, which is then never zero.
inline constexpr double tiny_r2 = 1e-10;

/// Where energies are computed, a pair closer than this r^2 keeps the force over r that it has
/// here. No molecule comes near it, and a clash then gives numbers that a minimiser can use.
inline constexpr double core_r2 = 0.5625;

template <class V, class Real>
LILLIPUT_INLINE V polynomial(const Real (&c)[screening_terms], V t) {
  // A CPU is short of independent work, so it takes the even and the odd powers side by side.
  constexpr int chains = std::is_arithmetic_v<V> ? 1 : 2;
  const V step = chains == 1 ? t : t * t;
  V sums[chains];
  LILLIPUT_UNROLL
  for (int power = screening_terms - 1; power >= 0; --power) {
    V& sum = sums[power % chains];
    sum = power + chains >= screening_terms ? V(c[power]) : fma(sum, step, V(c[power]));
  }
  return chains == 1 ? sums[0] : fma(sums[chains - 1], t, sums[0]);
}

/// `Int` has the lanes of V; `offset` picks the table's second half.
template <class V, class Int>
LILLIPUT_INLINE V spline(const Row<float>* table, int size, V r2, Int offset) {
  const Int bits = bit_cast<Int>(r2);
  const Int interval = interval_of<Int>(r2);
  const Row<V> c = look_up(table, max(min(interval, Int(size - 1)), Int(0)) + offset);
  const V d = r2 - bit_cast<V>(bits & -(1 << spline_table_shift));
  return fma(d, fma(d, fma(d, c.w, c.z), c.y), c.x);
}

template <class Int, class Table, class V>
LILLIPUT_INLINE V short_spline(const Table& table, float start, V any_r2) {
  const V r2 = max(any_r2, V(start));
  const Int bits = bit_cast<Int>(r2);
  const Int interval = bits >> Table::shift;
  const V d = r2 - bit_cast<V>((bits & -(1 << Table::shift)) | 1 << (Table::shift - 1));
  V sum = look_up_cyclic<Table::intervals>(table.coefficients[Table::terms - 1], interval);
  LILLIPUT_UNROLL
  for (int power = Table::terms - 2; power >= 0; --power) {
    sum = fma(sum, d, look_up_cyclic<Table::intervals>(table.coefficients[power], interval));
  }
  return sum;
}

template <class Int, class V>
LILLIPUT_INLINE V short_spline(const ShortTables& tables, float start, V r2) {
  if constexpr (sizeof(V) == 8 * sizeof(float)) {
    return short_spline<Int>(tables.for_8_lanes, start, r2);
  } else {
    return short_spline<Int>(tables.for_16_lanes, start, r2);
  }
}

/// For unit charges: erfc(beta r) / r, or -erf(beta r) / r if the pair is excluded, which takes
/// back what the mesh gives it. `excluded` counts only if `Masked`.
template <Screening Method, bool Masked, class Int, class Real, class V, class Flags>
LILLIPUT_INLINE PairTerm<V> screened_coulomb(const PairModel<Real>& model, V r2, V inverse_r,
                                             [[maybe_unused]] Flags excluded) {
  const V bare = Masked ? select(excluded, V(0), inverse_r) : inverse_r;
  if constexpr (Method == Screening::polynomial) {
    const V t = fma(r2, V(model.to_polynomial), V(-1));
    return {bare - polynomial(model.smooth_energy, t),
            fma(inverse_r * inverse_r, bare, -polynomial(model.smooth_force, t))};
  } else if constexpr (Method == Screening::short_table && !Masked) {
    return {short_spline<Int>(model.short_tables[1], model.short_start, r2),
            short_spline<Int>(model.short_tables[0], model.short_start, r2)};
  } else if constexpr (Method != Screening::exact) {
    const Int offset = Masked ? select(excluded, Int(model.table_size), Int(0)) : Int(0);
    return {spline(model.energy_table, model.table_size, r2, offset),
            spline(model.force_table, model.table_size, r2, offset)};
  } else {
    const V x = r2 * inverse_r * model.beta;
    const V energy = bare - each_lane(x, [](double v) { return std::erf(v); }) * inverse_r;
    const V bell = each_lane(x, [](double v) { return std::exp(-v * v); });
    return {energy, (energy + bell * (model.beta * 1.1283791670955126)) * inverse_r * inverse_r};
  }
}

/// E = a / r^12 - b / r^6, from 12 a and 6 b.
template <class Real, class V>
LILLIPUT_INLINE PairTerm<V> lennard_jones(V inverse_r2, V a12, V b6) {
  const V inverse_r6 = inverse_r2 * inverse_r2 * inverse_r2;
  return {(a12 * inverse_r6 * Real(1.0 / 12) - b6 * Real(1.0 / 6)) * inverse_r6,
          (a12 * inverse_r6 - b6) * inverse_r6 * inverse_r2};
}

/// The same with the term -c / r^4, from 4 c, and the force switch: within its zone r^-2n becomes
/// k (r^-n - cutoff^-n)^2.
template <class Real, class V>
LILLIPUT_INLINE PairTerm<V> general_lennard_jones(const PairModel<Real>& model, V r2, V inverse_r,
                                                  V a12, V b6, V c4) {
  const V inverse_r2 = inverse_r * inverse_r;
  const V inverse_r3 = inverse_r2 * inverse_r;
  const V inverse_r6 = inverse_r3 * inverse_r3;
  const auto switched = r2 > V(model.switch_start2);
  const V at_cutoff3 = select(switched, V(model.inverse_cutoff3), V(0));
  const V gap3 = inverse_r3 - at_cutoff3;
  const V gap6 = inverse_r6 - at_cutoff3 * at_cutoff3;
  const V repulsion = a12 * select(switched, V(model.switch12), V(1)) * gap6;
  const V attraction = b6 * select(switched, V(model.switch6), V(1)) * gap3;
  const V induction = c4 * inverse_r2 * inverse_r2;
  const V shift = a12 * Real(1.0 / 12) * model.shift12 - b6 * Real(1.0 / 6) * model.shift6;
  return {repulsion * gap6 * Real(1.0 / 12) - attraction * gap3 * Real(1.0 / 6) -
              induction * Real(0.25) - select(switched, V(0), shift),
          (repulsion * inverse_r6 - attraction * inverse_r3 - induction) * inverse_r2};
}

}  // namespace lilliput::md
