#include "physics/md/device/private_sums.hpp"
// The formulas find the packs' overloads by argument.
#include "physics/md/bonded/terms.hpp"

namespace lilliput::md {
namespace {

template <class Real>
struct PackOfTerms {
  using V = Pack<Real>;
  using Int = Ints;
  const Atoms<Real>& state;
  const int* atoms;
  const Real* parameters;
  PrivateSums::Target<Real> target;
  int worker;
  bool measure;

  V parameter(int k) const { return V::load(parameters + k * bundle_size); }

  Vec3<V> separation(int from, int to) const {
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
void add_bonded_forces(const Exec& exec, const BondedTerms<Real>& terms, bool measure,
                       std::any& scratch) {
  const bool first_call = !scratch.has_value();
  auto& sums = kept_in<PrivateSums>(scratch, terms.state.listed_count);
  const int workers = worker_count();
  constexpr int bundles_per_turn = 8;
  for_each(exec, "md::bonded::forces", workers, [&](int worker) {
    const auto target = sums.template target<Real>(worker, terms.state.listed_forces);
    for (int index = 0; index < terms.bundle_count; ++index) {
      if (index / bundles_per_turn % workers != worker) continue;
      const Bundle& bundle = terms.bundles[index];
      if (first_call) {
        const int* const atoms = terms.atoms + Index{bundle.first_atom} * bundle_size;
        for (int i = 0; i < bundle.atom_count * bundle_size; ++i) target.mark(atoms[i]);
      }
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
  });
  sums.merge_into(exec, terms.state.listed_forces);
}

template void add_bonded_forces(const Exec&, const BondedTerms<float>&, bool, std::any&);
template void add_bonded_forces(const Exec&, const BondedTerms<double>&, bool, std::any&);

}  // namespace lilliput::md
