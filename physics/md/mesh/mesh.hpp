// Smooth particle-mesh Ewald (Essmann et al., J. Chem. Phys. 103, 8577, 1995). Charges are spread
// as integers, so that their sums do not depend on the order of the atoms.
#pragma once

#include <any>
#include <cstdint>
#include <functional>

#include "physics/md/device/atoms.hpp"
#include "physics/md/mesh/weights.hpp"
#include "platforms/kokkos.hpp"

namespace lilliput::md {

template <class Real>
using MeshWord = std::conditional_t<std::is_same_v<Real, float>, std::int32_t, std::int64_t>;

template <class Real>
struct Mesh {
  Atoms<Real> atoms;
  Vec3<int> size;  ///< z runs fastest
  int order;
  Real beta;
  Real words_per_charge;

  // For the block traversal, as are the functions below.
  MeshWord<Real>* words;  ///< zero between steps
  Real* grid;             ///< the potential

  LILLIPUT_INLINE Index points() const { return Index{size.x} * size.y * size.z; }
};

/// Makes the scratch that the calls below share.
template <class Real>
std::any make_mesh_scratch(const Exec& exec, const Mesh<Real>& mesh);

/// Notes where the atoms are now, which speeds up later spreading and changes no bit of it.
template <class Real>
void regroup_charges(const Exec& exec, const Mesh<Real>& mesh, std::any& scratch);

/// Fills the words, and clears the net force.
template <class Real>
void spread_charges(const Exec& exec, const Mesh<Real>& mesh, Control* control, std::any& scratch);

/// Queues the way from the charges to their potential, if that is wanted. It tallies the energy
/// and virial if `measure` is set.
using MeshSolver = std::function<void(const Control* control, bool measure, bool potential)>;

template <class Real>
MeshSolver make_mesh_solver(const Exec& exec, const Mesh<Real>& mesh);

template <class Real>
MeshSolver make_library_solver(const Exec& exec, const Mesh<Real>& mesh);

/// Sets the mesh forces and their sum.
template <class Real>
void gather_forces(const Exec& exec, const Mesh<Real>& mesh, Control* control);

/// Kernels come in two widths: the usual order, and room for any other.
template <class Run>
void with_width(int order, const Run& run) {
  if (order == 4) return run(std::integral_constant<int, 4>{});
  run(std::integral_constant<int, 8>{});
}

/// The first of the points that a charge reaches along an axis.
template <class Real, class V>
LILLIPUT_INLINE V first_point(V fraction, int points) {
  return min(floor(fraction * Real(points)), V(Real(points - 1)));
}

/// The weights of the `order` points from `first` on, and their derivatives; zero beyond those.
template <int Width, class Real, class V, class Int>
struct Spline {
  Int first;
  V weight[Width], slope[Width];

  LILLIPUT_INLINE Spline(V fraction, int points, int order) {
    const V whole = first_point<Real>(fraction, points);
    const V t = fraction * Real(points) - whole;
    first = Int(whole);
    LILLIPUT_UNROLL
    for (int k = 0; k < Width; ++k) weight[k] = slope[k] = V(0);
    weight[0] = V(1);
    LILLIPUT_UNROLL
    for (int n = 2; n <= Width; ++n) {
      if (Width == 4 || n <= order) raise(n, t);
    }
  }

 private:
  /// M_n(u) = (u M_n-1(u) + (n - u) M_n-1(u - 1)) / (n - 1)
  LILLIPUT_INLINE void raise(int n, V t) {
    LILLIPUT_UNROLL
    for (int k = Width - 1; k >= 0; --k) {
      if (k >= n) continue;
      const V left = weight[k > 0 ? k - 1 : 0];
      const V rising = (t + Real(n - 1 - k)) * left;
      const V falling = (Real(k + 1) - t) * weight[k];
      slope[k] = k == 0 ? -weight[k] : k == n - 1 ? left : left - weight[k];
      weight[k] = (k == 0 ? falling : k == n - 1 ? rising : rising + falling) * (1 / Real(n - 1));
    }
  }
};

/// The force on a charge, from the potential's slopes along the mesh.
template <class Real, class V>
LILLIPUT_INLINE Vec3<V> mesh_force(const Lattice<Real>& inverse, const Vec3<int>& size,
                                   const Vec3<V>& slopes, V charge) {
  return inverse.project(times(slopes, size.as<Real>().template as<V>())) * -charge;
}

/// For 0 <= index < 2 size.
LILLIPUT_INLINE int wrapped(int index, int size) { return index >= size ? index - size : index; }

LILLIPUT_INLINE int wave_number(int index, int size) {
  return 2 * index > size ? index - size : index;
}

/// The influence function exp(-pi^2 m^2 / beta^2) / (pi V m^2) of wave vectors m.
template <class Real>
struct Influence {
  Lattice<Real> inverse;
  Real steepness, prefactor;

  LILLIPUT_INLINE Influence(const Cell& cell, Real beta)
      : inverse(cell.inverse.as<Real>()),
        steepness(Real(pi * pi) * reciprocal(beta * beta)),
        prefactor(Real(cell.inverse.volume() * (1 / pi))) {}

  template <class V>
  struct Mode {
    V factor;
    Vec3<V> strain;  ///< d ln(factor) / d ln(length), by axis
  };

  template <class V, class Exp>
  LILLIPUT_INLINE Mode<V> at(const Vec3<V>& wave, V weight, const Exp& exp) const {
    const Vec3<V> m = inverse.project(wave);
    const V m2 = dot(m, m);
    const V inverse_m2 = reciprocal(max(m2, V(Real(1e-20))));
    const V exponent = min(m2 * steepness, V(40));
    const V factor = exp(-exponent) * inverse_m2 * weight * prefactor;
    return {select((m2 > V(0)) & (exponent < V(40)), factor, V(0)),
            times(m, m) * ((inverse_m2 + steepness) * Real(2)) - Vec3<V>{V(1), V(1), V(1)}};
  }

  /// A real grid's spectrum holds one of each two conjugate modes, save in two planes.
  LILLIPUT_INLINE static Real share(int wave, int size) {
    return wave == 0 || 2 * wave == size ? Real(0.5) : Real(1);
  }
};

}  // namespace lilliput::md
