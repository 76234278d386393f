// The pair loop for packs of four lanes. Eight members at once overflow even POWER's 64 registers,
// and GCC swaps doublewords around each spill. So a few members at a time pass over the whole run.
#pragma once

#include <algorithm>

#include "physics/md/pairs/run.hpp"
#include "platforms/prefetch.hpp"

namespace lilliput::md {

struct NarrowChunk : Chunk<Floats, Ints> {
  const PairModel<float>& model;
  const int* table_rows;  ///< of the members of this pass
  Ints types;

  Floats coefficient(int table, int member) const {
    return look_up(model.coefficients[table] + table_rows[member], model.type_count, types);
  }
};

/// Takes `Count` members, from `first` on, over some chunks. Leaves their pull in `run.forces`.
template <class Kind, int Count, bool Typed, bool Masked>
LILLIPUT_HOT_LOOP void pair_loop(const PairModel<float>& model, const Members<float>& members,
                                 int first, Run<float>& run, int begin, int end) {
  Row<float> at[Count];
  LILLIPUT_UNROLL
  for (int i = 0; i < Count; ++i) at[i] = members.at[first + i];
  RunSums<Floats> sums{};
  for (int chunk = begin; chunk < end; ++chunk) {
    const Ints details = Ints::load(run.details[chunk]);
    const Row<Floats> atoms{Floats::load(run.x[chunk]), Floats::load(run.y[chunk]),
                            Floats::load(run.z[chunk]), Floats::load(run.charges[chunk])};
    const NarrowChunk listed{{atoms, details >> first},
                             model,
                             members.table_row + first,
                             details & detail_word::type_mask};
    Vec3<Floats> total = run.force_on(chunk);
    LILLIPUT_UNROLL
    for (int i = 0; i < Count; ++i) {
      // Masks take the registers that would hold the members.
      const Row<float> member = Masked ? members.at[first + i] : at[i];
      add_pair<Kind, Masked>(model, member, i, Typed, listed, total, sums);
    }
    total.x.store(run.forces[chunk].x);
    total.y.store(run.forces[chunk].y);
    total.z.store(run.forces[chunk].z);
  }
  LILLIPUT_UNROLL
  for (int i = 0; i < Count; ++i) run.sums.forces[first + i] += sums.forces[i];
  run.sums.coulomb += sums.coulomb;
  run.sums.lennard_jones += sums.lennard_jones;
}

template <class Kind>
void narrow_pair_loops(const PairModel<float>& model, const Members<float>& members,
                       Run<float>& run) {
  // One for each vector pipe, where the constants leave room.
  constexpr int count = Kind::plain && !Kind::measure ? 2 : 1;
  const auto chunks_before = [&](int entry) {
    return min(divide_up(max(entry, 0), lanes), run.chunks);
  };
  const int masked = chunks_before(run.head.masked);
  const int typed = max(masked, chunks_before(run.head.typed));
  const int typed_members = round_up(run.head.typed_members, 2);  // alike in every variant
  for (int i = 0; i < run.chunks * lanes; i += cache_line_bytes / sizeof(int)) {
    prefetch(run.next_entries + i);
    if (i < run.head.typed) prefetch(run.next_details + i);
  }

  std::fill_n(run.forces, run.chunks, Vec3<Floats>{});
  for (int first = 0; first < cluster_size; first += count) {
    const int plain = first < typed_members ? typed : masked;
    pair_loop<Kind, count, true, true>(model, members, first, run, 0, masked);
    pair_loop<Kind, count, true, false>(model, members, first, run, masked, plain);
    pair_loop<Kind, count, false, false>(model, members, first, run, plain, run.chunks);
  }
  for (int chunk = 0; chunk < run.chunks; ++chunk) {
    const Vec3<Floats> force = -run.forces[chunk];
    run.forces[chunk] = Kind::measure ? capped<float>(force) : force;
  }
}

}  // namespace lilliput::md
