#include "physics/md/regions/kernels.hpp"

namespace lilliput::md {
namespace {

template <class Real>
struct PackOfTerms {
  using V = Pack<Real>;
  using Int = Ints;
  const Atoms<Real>& state;
  const int* atoms;
  const Real* parameters;
  Target<Real> target;
  int worker;
  bool measure;

  V parameter(int k) const { return V::load(parameters + k * bundle_size); }

  __attribute__((noinline, flatten)) Vec3<V> separation(int from, int to) const {
    const auto position = [&](int k, int lane) {
      return RowVector<double>::load(state.positions[atoms[k * bundle_size + lane]]);
    };
    return xyz(rows_to_packs<Real>(
        [&](int lane) { return (position(to, lane) - position(from, lane)).template as<Real>(); }));
  }

  __attribute__((noinline)) void push(int k, const Vec3<V>& force) const {
    const int* const rows = atoms + k * bundle_size;
    target.add([=](int lane) { return rows[lane]; }, capped<Real>(force));
  }

  void tally(Term term, V energy) const {
    if (measure) state.tallies.add(term, worker, sum(energy));
  }

  static bool any(Mask condition) { return condition.bits() != 0; }
};

}  // namespace

template <class Real>
void add_bundle_forces(const BondedTerms<Real>& terms, const Bundle& bundle, bool measure,
                       int worker, Target<Real> target) {
  for (int lane = 0; lane < bundle_size; lane += lanes) {
    const PackOfTerms<Real> pack{
        terms.state,
        terms.atoms + Index{bundle.first_atom} * bundle_size + lane,
        terms.parameters + Index{bundle.first_parameter} * bundle_size + lane,
        target,
        worker,
        measure};
    Formulas<Real, PackOfTerms<Real>>{terms, pack}.evaluate(bundle);
  }
}

template void add_bundle_forces(const BondedTerms<float>&, const Bundle&, bool, int, Target<float>);
template void add_bundle_forces(const BondedTerms<double>&, const Bundle&, bool, int,
                                Target<double>);

}  // namespace lilliput::md
