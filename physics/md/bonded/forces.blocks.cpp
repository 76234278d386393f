// One warp takes each bundle.
#include "physics/md/bonded/terms.hpp"
#include "physics/md/device/warp_sums.hpp"

namespace lilliput::md {
namespace {

constexpr int warps_per_block = 4;
static_assert(bundle_size == warp::size);

template <class Real>
struct Chutes {
  ForceChute<Real> of[warps_per_block];
};

template <class Real>
struct WarpOfTerms {
  using V = Real;
  using Int = int;
  const Atoms<Real>& state;
  const int* atoms;
  const Real* parameters;
  ForceChute<Real>& chute;
  int bundle;
  bool measure;

  LILLIPUT_INLINE V parameter(int k) const { return parameters[k * bundle_size]; }

  LILLIPUT_INLINE Vec3<V> separation(int from, int to) const {
    const Row<double> start = state.positions[atoms[from * bundle_size]];
    const Row<double> end = state.positions[atoms[to * bundle_size]];
    return (xyz(end) - xyz(start)).as<Real>();
  }

  LILLIPUT_INLINE void push(int k, const Vec3<V>& force) const {
    chute.add(state.listed_forces, atoms[k * bundle_size], capped<Real>(force));
  }

  LILLIPUT_INLINE void tally(Term term, V energy) const {
    if (measure) tally_warp(state.tallies, term, bundle, energy);
  }

  LILLIPUT_INLINE static bool any(bool condition) { return warp::any(condition); }
};

}  // namespace

template <class Real>
void add_bonded_forces(const Exec& exec, const BondedTerms<Real>& terms, bool measure) {
  for_each_block<warps_per_block * warp::size, std::is_same_v<Real, float> ? 8 : 2, Chutes<Real>>(
      exec, "md::bonded::forces", divide_up(terms.bundle_count, warps_per_block),
      KOKKOS_LAMBDA(Block block, Chutes<Real> & chutes) {
        const int index = block.index * warps_per_block + block.warp();
        if (index >= terms.bundle_count) return;
        const Bundle bundle = terms.bundles[index];
        const WarpOfTerms<Real> mine{
            terms.state,
            terms.atoms + Index{bundle.first_atom} * bundle_size + block.lane(),
            terms.parameters + Index{bundle.first_parameter} * bundle_size + block.lane(),
            chutes.of[block.warp()],
            index,
            measure};
        Formulas<Real, WarpOfTerms<Real>>{terms, mine}.evaluate(bundle);
      });
}

template void add_bonded_forces(const Exec&, const BondedTerms<float>&, bool);
template void add_bonded_forces(const Exec&, const BondedTerms<double>&, bool);

}  // namespace lilliput::md
