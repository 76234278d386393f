#include "physics/md/device/private_sums.hpp"
// The formulas find the packs' overloads by argument.
#include "physics/md/pairs/forces.hpp"

namespace lilliput::md {
namespace {

template <class Real>
using Target = PrivateSums::Target<Real>;

template <class Real>
Members<Real> members_of(const Pairs<Real>& pairs, const ClusterFrame<Real>& frame, int cluster) {
  Members<Real> members;
  for (int i = 0; i < cluster_size; ++i) {
    const int slot = cluster * cluster_size + i;
    members.at[i] = frame.template locate<Real>(pairs.atoms.sites[slot], 0);
    members.table_row[i] = pairs.list.slot_types[slot] * pairs.model.type_stride;
  }
  return members;
}

template <class Kind, class Real>
LILLIPUT_HOT_LOOP RunSums<Pack<Real>> pair_loop(const Pairs<Real>& pairs,
                                                const ClusterFrame<Real>& frame,
                                                const Members<Real>& members, int cluster,
                                                int begin, Target<Real> target) {
  using V = Pack<Real>;
  const ListHead head = pairs.list.heads[cluster];
  const int* const entries = pairs.list.entries + Index{cluster} * pairs.list.capacity;
  const int* const details = pairs.list.details + Index{cluster} * pairs.list.capacity;
  const Site<Real>* const sites = pairs.atoms.sites;
  const int end = min(head.count, begin + run_length * lanes);
  const auto slots_from = [=](int start) {
    return [=](int lane) {
      return static_cast<std::uint32_t>(entries[start + lane] & entry::slot_mask);
    };
  };

  RunSums<V> sums{};
  for (int start = begin; start < end; start += lanes) {
    const auto slot_of = slots_from(start);
    const auto fields = rows_to_packs<Coordinate<Real>>(
        [&](int lane) { return RowVector<Coordinate<Real>>::load(sites[slot_of(lane)]); });
    const Row<V> other = frame.template locate<V>(fields, Ints::load(entries + start));
    const Ints detail = start < head.typed ? Ints::load(details + start) : Ints(0);
    target.add(slot_of, interact<Kind>(pairs.model, members, head, start, other, detail, sums));
  }
  return sums;
}

template <class Kind, class Real>
void add_cluster(const Pairs<Real>& pairs, const Cell& cell, int cluster, bool measure, int worker,
                 Target<Real> target) {
  const ClusterFrame<Real> frame(cell, pairs.atoms.sites[cluster * cluster_size]);
  const Members<Real> members = members_of(pairs, frame, cluster);
  for (int begin = 0; begin < pairs.list.heads[cluster].count; begin += run_length * lanes) {
    const auto sums = pair_loop<Kind>(pairs, frame, members, cluster, begin, target);
    for (int i = 0; i < cluster_size; ++i) {
      const auto force = Kind::measure ? capped<Real>(sums.forces[i]) : sums.forces[i];
      target.add(cluster * cluster_size + i,
                 sum_of_rows(force.with(Real(0))) * RowVector<Real>::all(FixedForce<Real>::scale));
    }
    if (Kind::measure && measure) {
      const Tallies& tallies = pairs.atoms.tallies;
      tallies.add(Term::coulomb, worker, sum(sums.coulomb));
      tallies.add(Term::lennard_jones, worker, sum(sums.lennard_jones));
      tallies.add(tally::virial, worker, sum_of(sums.whole_virial(members)));
    }
  }
}

/// Each worker takes a run of clusters, so a region of space, with an equal share of the entries.
struct Division {
  PrivateSums sums;
  std::vector<int> starts;
  int searches = -1;

  explicit Division(int slots) : sums(slots), starts(worker_count() + 1) {}

  void follow(const PairList& list, const Control& control) {
    if (std::exchange(searches, control.searches) == control.searches) return;
    const auto cost = [&](int cluster) { return list.heads[cluster].count + 2 * lanes; };
    Index total = 0;
    for (int cluster = 0; cluster < control.cluster_count; ++cluster) total += cost(cluster);
    const Index workers = static_cast<Index>(starts.size()) - 1;
    Index done = 0;
    int cluster = 0;
    for (int worker = 1; worker <= workers; ++worker) {
      while (done * workers < total * worker) done += cost(cluster++);
      starts[worker] = cluster;
    }
  }
};

}  // namespace

template <class Real>
void add_pair_forces(const Exec& exec, const Pairs<Real>& pairs, const Control* control,
                     bool measure, std::any& scratch) {
  auto& division = kept_in<Division>(scratch, pairs.list.slot_count());
  division.follow(pairs.list, *control);
  with_variant(pairs.model, measure, [&](auto kind) {
    for_each(exec, "md::pairs::forces", worker_count(), [&](int worker) {
      const auto target = division.sums.template target<Real>(worker, pairs.atoms.pair_forces);
      for (int cluster = division.starts[worker]; cluster < division.starts[worker + 1];
           ++cluster) {
        add_cluster<decltype(kind)>(pairs, control->cell, cluster, measure, worker, target);
      }
    });
  });
  division.sums.merge_into(exec, pairs.atoms.pair_forces);
}

template void add_pair_forces(const Exec&, const Pairs<float>&, const Control*, bool, std::any&);
template void add_pair_forces(const Exec&, const Pairs<double>&, const Control*, bool, std::any&);

}  // namespace lilliput::md
