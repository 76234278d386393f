#include "physics/md/pairs/narrow_loop.hpp"
#include "physics/md/regions/kernels.hpp"
#include "platforms/prefetch.hpp"

namespace lilliput::md {
namespace {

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

template <class Real>
using Coefficients = Pack<Real>[3][cluster_size];

template <class Real>
struct PackChunk : Chunk<Pack<Real>, Ints> {
  const Coefficients<Real>& coefficients;
  Pack<Real> coefficient(int table, int member) const { return coefficients[table][member]; }
};

template <class Real>
LILLIPUT_HOT_LOOP void pair_fetch_loop(const Pairs<Real>& pairs, const ClusterFrame<Real> frame,
                                       int cluster, Run<Real>& run) {
  const PairList& list = pairs.list;
  const Index first = Index{cluster} * list.capacity + run.begin;
  const int* const entries = list.entries + first;
  const int* const details = list.details + first;
  const Site<Real>* const sites = pairs.atoms.sites;
  for (int chunk = 0; chunk < run.chunks; ++chunk) {
    run.slots[chunk] = Ints::load_aligned(entries + chunk * lanes) & entry::slot_mask;
    run.details[chunk] =
        chunk * lanes < run.head.typed ? Ints::load_aligned(details + chunk * lanes) : Ints(0);
  }
  for (int chunk = 0; chunk < run.chunks; ++chunk) {
    const auto fields = rows_to_packs<Coordinate<Real>>([&](int lane) {
      return RowVector<Coordinate<Real>>::load(sites[lane_in_memory(run.slots[chunk], lane)]);
    });
    const auto at =
        frame.template locate<Pack<Real>>(fields, Ints::load_aligned(entries + chunk * lanes));
    run.x[chunk] = at.x;
    run.y[chunk] = at.y;
    run.z[chunk] = at.z;
    run.charges[chunk] = at.w;
  }
}

/// Drops the atoms that are beyond the cutoff of every member at this step, about a third. That
/// pays where packs can be closed up in one instruction. Masked chunks stay as they are.
[[maybe_unused]] __attribute__((flatten)) void prune(const Members<float>& members, float cutoff2,
                                                     int empty_slot, Run<float>& run) {
  // |p - m|^2 = |p|^2 + |m|^2 - 2 m.p, less what its rounding could add.
  constexpr float low = 1 - 4e-6F;
  Row<float> planes[cluster_size];
  for (int i = 0; i < cluster_size; ++i) {
    const Vec3<float> m = xyz(members.at[i]);
    planes[i] = (m * -2.0F).with(dot(m, m) * low - cutoff2 / low);
  }
  const int first = min(divide_up(max(run.head.masked, 0), lanes), run.chunks);
  int kept = first * lanes;
  int typed = min(run.head.typed, kept);
  const auto close_up = [&](Mask keep, auto* packs, auto values) {
    return store_kept(keep, bit_cast<Ints>(values), reinterpret_cast<std::int32_t*>(packs) + kept);
  };
  for (int chunk = first; chunk < run.chunks; ++chunk) {
    const Vec3<Floats> p{run.x[chunk], run.y[chunk], run.z[chunk]};
    Floats nearest = 0;
    for (const Row<float>& m : planes) {
      nearest = min(nearest, fma(p.x, Floats(m.x),
                                 fma(p.y, Floats(m.y), fma(p.z, Floats(m.z), Floats(m.w)))));
    }
    const Mask keep = fma(dot(p, p), Floats(low), nearest) < Floats(0);
    const Ints details = run.details[chunk];
    const int typed_count = count_bits((keep & (details != 0)).bits());
    typed = typed_count > 0 ? kept + typed_count : typed;
    close_up(keep, run.x, p.x);
    close_up(keep, run.y, p.y);
    close_up(keep, run.z, p.z);
    close_up(keep, run.charges, run.charges[chunk]);
    close_up(keep, run.details, details);
    kept += close_up(keep, run.slots, run.slots[chunk]);
  }
  const Mask all = Mask::from_bits(~0U);
  for (Floats* field : {run.x, run.y, run.z, run.charges}) close_up(all, field, Floats(0));
  close_up(all, run.details, Ints(0));
  close_up(all, run.slots, Ints::generate([=](int lane) { return empty_slot + lane; }));
  run.head.typed = typed;
  run.chunks = divide_up(kept, lanes);
}

template <class Kind, class Real>
LILLIPUT_HOT_LOOP void pair_loop(const PairModel<Real>& __restrict model,
                                 const Members<Real>& __restrict members,
                                 Run<Real>& __restrict run) {
  const ListHead head = run.head;
  Coefficients<Real> coefficients;
  for (int chunk = 0; chunk < run.chunks; ++chunk) {
    const int start = chunk * lanes;
    const Ints details = run.details[chunk];
    // Pruning has left about half as many chunks as the list has.
    prefetch(run.next_entries + 2 * start);
    prefetch(run.next_entries + 2 * start + lanes);
    if (start < head.typed) {
      prefetch(run.next_details + 2 * start);
      prefetch(run.next_details + 2 * start + lanes);
    }
    if (start < head.typed || Kind::screening == Screening::exact) {
      const Ints types = details & detail_word::type_mask;
      // Most chunks hold only the commonest types, whose coefficients lie in one pack.
      const int type_count = !any(types >= lanes)       ? lanes
                             : !any(types >= 2 * lanes) ? 2 * lanes
                                                        : model.type_count;
      const bool half = Kind::screening != Screening::exact && start >= head.masked &&
                        head.typed_members <= cluster_size / 2;
      for (int member = 0; member < (half ? cluster_size / 2 : cluster_size); ++member) {
        for (int table = 0; table < (Kind::plain ? 2 : 3); ++table) {
          coefficients[table][member] =
              look_up(model.coefficients[table] + members.table_row[member], type_count, types);
        }
      }
    }
    const PackChunk<Real> listed{
        {{run.x[chunk], run.y[chunk], run.z[chunk], run.charges[chunk]}, details}, coefficients};
    run.forces[chunk] = interact<Kind>(model, members, head, start, listed, run.sums);
  }
}

template <class Real>
LILLIPUT_HOT_LOOP void pair_scatter_loop(const Run<Real>& run, int cluster, Target<Real> target) {
  for (int chunk = 0; chunk < run.chunks; ++chunk) {
    target.add([&](int lane) { return lane_in_memory(run.slots[chunk], lane); },
               run.force_on(chunk));
  }
  for (int i = 0; i < cluster_size; ++i) {
    target.add(cluster * cluster_size + i, sum_of_rows(run.sums.forces[i].with(Real(0))) *
                                               RowVector<Real>::all(FixedForce<Real>::scale));
  }
}

template <class Real>
void tally_virial(const Tallies& tallies, const Members<Real>& members, Run<Real>& run,
                  int worker) {
  for (int chunk = 0; chunk < run.chunks; ++chunk) {
    run.sums.add_virial({run.x[chunk], run.y[chunk], run.z[chunk]}, run.forces[chunk]);
  }
  tallies.add(tally::virial, worker, sum_of(run.sums.whole_virial(members)));
}

template <class Kind, class Real>
void add_cluster(const Pairs<Real>& pairs, const Cell& cell, int cluster, Tallied tallied,
                 int worker, Target<Real> target) {
  const ClusterFrame<Real> frame(cell, pairs.atoms.sites[cluster * cluster_size]);
  const Members<Real> members = members_of(pairs, frame, cluster);
  const PairList& list = pairs.list;
  const Tallies& tallies = pairs.atoms.tallies;
  const ListHead head = list.heads[cluster];
  const int count = head.count;
  Run<Real> run;
  for (run.begin = 0; run.begin < count; run.begin += run_length * lanes) {
    run.chunks = min(divide_up(count - run.begin, lanes), run_length);
    run.head = {head.masked - run.begin, head.typed - run.begin, count - run.begin,
                head.typed_members};
    run.sums = {};
    pair_fetch_loop(pairs, frame, cluster, run);
    const Index next = Index{min(cluster + 1, list.cluster_limit - 1)} * list.capacity + run.begin;
    run.next_entries = list.entries + next;
    run.next_details = list.details + next;
    if constexpr (lanes >= 8 && std::is_same_v<Real, float>) {
      prune(members, pairs.model.cutoff2, list.empty_slot(0), run);
    }
    if constexpr (lanes == 4 && std::is_same_v<Real, float>) {
      narrow_pair_loops<Kind>(pairs.model, members, run);
    } else {
      pair_loop<Kind>(pairs.model, members, run);
    }
    if (Kind::measure && tallied.energies) {
      tallies.add(Term::coulomb, worker, sum(run.sums.coulomb));
      tallies.add(Term::lennard_jones, worker, sum(run.sums.lennard_jones));
    }
    if (tallied.virial) tally_virial(tallies, members, run, worker);
    if constexpr (Kind::measure) {
      for (auto& force : run.sums.forces) force = capped<Real>(force);
    }
    pair_scatter_loop(run, cluster, target);
  }
}

}  // namespace

template <class Real>
void add_cluster_forces(const Pairs<Real>& pairs, const Cell& cell, Range clusters, Tallied tallied,
                        int worker, Target<Real> target) {
  constexpr Screening usual = lanes >= 8 ? Screening::short_table : Screening::table;
  with_variant<usual>(pairs.model, tallied.energies, [&](auto kind) {
    for (int cluster = clusters.first; cluster < clusters.end; ++cluster) {
      add_cluster<decltype(kind)>(pairs, cell, cluster, tallied, worker, target);
    }
  });
}

template void add_cluster_forces(const Pairs<float>&, const Cell&, Range, Tallied, int,
                                 Target<float>);
template void add_cluster_forces(const Pairs<double>&, const Cell&, Range, Tallied, int,
                                 Target<double>);

}  // namespace lilliput::md
