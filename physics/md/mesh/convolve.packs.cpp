#include <algorithm>
#include <vector>

#include "physics/md/device/private_sums.hpp"
#include "physics/md/mesh/mesh.hpp"

namespace lilliput::md {
namespace {

/// For -80 < x <= 0: 2^n exp(r) with |r| <= ln(2) / 2.
Floats exponential(Floats x) {
  const Floats n = rint(x * 1.44269504F);
  const Floats r = fma(n, Floats(2.12194440e-4F), fma(n, Floats(-0.693359375F), x));
  Floats series = 1.0F;
  LILLIPUT_UNROLL
  for (int power = 7; power > 0; --power)
    series = fma(series, r * (1.0F / float(power)), Floats(1));
  return series * bit_cast<Floats>((Ints(n) + 127) << 23);
}

Doubles exponential(Doubles x) {
  return each_lane(x, [](double value) { return std::exp(value); });
}

/// What is the same in every plane of the spectrum, by mode, padded to whole packs.
template <class Real>
struct Plane {
  int modes;
  std::vector<Real> wave_y, wave_z, weight, share;

  explicit Plane(const Mesh<Real>& mesh) : modes(mesh.size.y * mesh.modes_along_z()) {
    for (int mode = 0; mode < round_up(modes, lanes); ++mode) {
      const int y = mode / mesh.modes_along_z() % mesh.size.y;
      const int z = mode % mesh.modes_along_z();
      wave_y.push_back(Real(wave_number(y, mesh.size.y)));
      wave_z.push_back(Real(z));
      weight.push_back(mesh.weights.y[y] * mesh.weights.z[z]);
      share.push_back(Influence<Real>::share(z, mesh.size.z));
    }
  }
};

template <int Part>
struct EveryOther {
  static constexpr int source(int lane) { return 2 * lane + Part; }
};

template <int Half>
struct EachTwice {
  static constexpr int source(int lane) { return (Half * lanes + lane) / 2; }
};

template <bool Measure, class Real>
void convolve_plane(const Mesh<Real>& mesh, const Plane<Real>& plane,
                    const Influence<Real> influence, int x) {
  using V = Pack<Real>;
  const V wave_x = Real(wave_number(x, mesh.size.x));
  const Real weight_x = mesh.weights.x[x];
  V energy{};
  Vec3<V> virial{};
  const auto convolve_pack = [&](int first, Real* amplitudes) {
    const auto mode =
        influence.at(Vec3<V>{wave_x, V::load(&plane.wave_y[first]), V::load(&plane.wave_z[first])},
                     V::load(&plane.weight[first]) * weight_x, [](V v) { return exponential(v); });
    const V low = V::load(amplitudes);
    const V high = V::load(amplitudes + lanes);
    (low * shuffle<EachTwice<0>>(mode.factor, mode.factor)).store(amplitudes);
    (high * shuffle<EachTwice<1>>(mode.factor, mode.factor)).store(amplitudes + lanes);
    if constexpr (Measure) {
      const V real = shuffle<EveryOther<0>>(low, high);
      const V imaginary = shuffle<EveryOther<1>>(low, high);
      const V part =
          (real * real + imaginary * imaginary) * mode.factor * V::load(&plane.share[first]);
      energy += part;
      virial += mode.strain * part;
    }
  };

  Real* const spectrum = mesh.spectrum + 2 * Index{x} * plane.modes;
  const int whole = plane.modes / lanes * lanes;
  Real rest[2 * lanes] = {};
  std::copy(spectrum + 2 * whole, spectrum + 2 * plane.modes, rest);
  for (int first = 0; first < plane.modes; first += lanes) {
    convolve_pack(first, first < whole ? spectrum + 2 * first : rest);
  }
  std::copy_n(rest, 2 * (plane.modes - whole), spectrum + 2 * whole);
  if constexpr (Measure) {
    mesh.atoms.tallies.add(Term::coulomb, x, sum(energy));
    mesh.atoms.tallies.add(tally::virial, x, sum_of(virial));
  }
}

}  // namespace

template <class Real>
void convolve(const Exec& exec, const Mesh<Real>& mesh, const Control* control, bool measure,
              std::any& scratch) {
  const auto& plane = kept_in<Plane<Real>>(scratch, mesh);
  const Influence<Real> influence(control->cell, mesh.beta);
  for_each(exec, "md::mesh::convolve", mesh.size.x, [&](int x) {
    (measure ? convolve_plane<true, Real> : convolve_plane<false, Real>)(mesh, plane, influence, x);
  });
}

template void convolve(const Exec&, const Mesh<float>&, const Control*, bool, std::any&);
template void convolve(const Exec&, const Mesh<double>&, const Control*, bool, std::any&);

}  // namespace lilliput::md
