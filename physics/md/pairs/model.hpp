// The parameters of the pair interactions.
#pragma once

#include <array>
#include <vector>

#include "physics/md/device/vector.hpp"
#include "physics/md/settings.hpp"
#include "physics/md/spline_table.hpp"
#include "physics/md/system.hpp"

namespace lilliput::md {

/// How erfc(beta r) / r and its derivative are computed.
enum class Screening {
  table,        ///< cubics, 64 to an octave of r^2
  short_table,  ///< so few intervals that one instruction picks a pack's coefficients
  polynomial,   ///< one for the whole range, taken off the bare Coulomb term
  exact,
};

/// Polynomials over eight octaves of r^2, each cut into 2^Bits intervals. Holds each power's
/// coefficients, by the low bits of the interval's number.
template <int Bits, int Terms>
struct alignas(64) ShortTable {
  static constexpr int terms = Terms;
  static constexpr int intervals = 8 << Bits;
  static constexpr int shift = 23 - Bits;
  float coefficients[terms][intervals];
};

struct ShortTables {
  ShortTable<2, 7> for_16_lanes;
  ShortTable<0, 11> for_8_lanes;
};

/// In t = 2 r^2 / cutoff^2 - 1, the constant first.
inline constexpr int screening_terms = 12;

/// The largest beta times cutoff at which the polynomial's error is that of its rounding.
inline constexpr double polynomial_reach = 2.85;

/// The tables start at this r^2, below the distance of any extra point from its oxygen.
inline constexpr float table_start = 0x1p-7F;

template <class Int, class V>
LILLIPUT_INLINE Int interval_of(V r2) {
  return (bit_cast<Int>(r2) >> spline_table_shift) -
         (bit_cast<int>(+table_start) >> spline_table_shift);
}

template <class Real>
struct PairModel {
  Screening screening;
  Real cutoff2;
  Real beta;

  Real to_polynomial;  ///< 2 / cutoff^2
  Real smooth_force[screening_terms], smooth_energy[screening_terms];

  /// Each holds `table_size` cubics for ordinary pairs, then as many for excluded ones.
  const Row<float>* force_table;
  const Row<float>* energy_table;
  int table_size;

  /// Of the force and the energy, for ordinary pairs. They cover the eight octaves from
  /// `short_start`.
  const ShortTables* short_tables;
  float short_start;

  /// 12 a, 6 b and 4 c of E = a / r^12 - b / r^6 - c / r^4, each a square of `type_stride`.
  const Real* coefficients[3];
  int type_count, type_stride;

  bool plain;  ///< there is neither an r^-4 term nor a force switch
  Real switch_start2;
  Real inverse_cutoff3;
  Real switch12, switch6;  ///< the factors within the switching zone
  Real shift12, shift6;    ///< what is taken off r^-12 and r^-6 before it
};

/// erf(beta r) / r, the part of 1 / r that the mesh holds.
double smooth_energy(double beta, double r2);
/// Its force over r.
double smooth_force(double beta, double r2);

/// A model with all but its pointers set, and what they are to point at.
template <class Real>
struct PairTables {
  PairTables(const System& system, const ForceSettings& settings, double beta);

  PairModel<Real> model{};
  std::vector<Row<float>> force_table, energy_table;
  std::vector<ShortTables> short_tables;
  std::array<std::vector<Real>, 3> coefficients;
  /// By atom, and a last 0. Equal types are merged, and the commonest come first. Type 0 has no
  /// interactions.
  std::vector<int> types;
};

/// The energy of the attraction beyond the cutoff, times the volume.
double dispersion_tail(const System& system, double cutoff);

}  // namespace lilliput::md
