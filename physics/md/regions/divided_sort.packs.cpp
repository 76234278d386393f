#include "physics/md/regions/divided_sort.hpp"

#include <algorithm>

#include "physics/md/regions/blocks.hpp"

namespace lilliput::md {

template <class Real>
void DividedSort<Real>::count(Clock clock) {
  const SortedAtoms& sorted = search_.sorted;
  run(SortPhase::count_atoms, clock, territory_.atoms());
  ranks_.sum(search_.buffers.bin_counts, sorted.bins());
  sort_part(Exec(), search_, clock, SortPhase::count_columns, {0, sorted.columns()});
  sort_part(Exec(), search_, clock, SortPhase::lay_out, {0, sorted.bins()});
  std::fill_n(search_.buffers.row_cluster_counts, sorted.columns_x, 0);
}

template <class Real>
void DividedSort<Real>::fill(Clock clock) {
  find_residents();
  run(SortPhase::count_atoms, clock, residents_);
  run(SortPhase::drop, clock, residents_);
  run(SortPhase::rank, clock, residents_);
  std::fill_n(search_.buffers.bin_counts, search_.sorted.bins(), 0);
  const Range slots = territory_.slots();
  sort_part(Exec(), search_, clock, SortPhase::fill, {slots.first, slots.size()});

  halo_.clear();
  for (int slot = slots.first; slot < slots.end; ++slot) {
    const int atom = search_.list.slot_atoms[slot];
    halo_.send(atom, territory_.rank_of_atom(atom));
  }
  halo_.tell_readers();
  halo_.share(search_.atoms.anchors);
}

template <class Real>
void DividedSort<Real>::find_residents() {
  const Range own = territory_.slots();
  residents_.clear();
  halo_.clear();
  for (const int atom : territory_.atoms()) {
    const int* const bin = search_.sorted.layer_starts + search_.buffers.tickets[atom].bin;
    if (bin[0] < own.end && bin[1] > own.first) residents_.push_back(atom);
    if (bin[0] >= own.first && bin[1] <= own.end) continue;
    const int last = territory_.rank_of_slot(bin[1] - 1);
    for (int rank = territory_.rank_of_slot(bin[0]); rank <= last; ++rank) halo_.send(atom, rank);
  }
  halo_.tell_readers();
  halo_.share(search_.atoms.positions);
  for (int rank = 0; rank < ranks_.count(); ++rank) {
    residents_.insert(residents_.end(), halo_.rows_from(rank).begin(), halo_.rows_from(rank).end());
  }
}

template <class Real>
void DividedSort<Real>::fetch(const std::vector<int>& blocks) {
  const SortedAtoms& sorted = search_.sorted;
  const PairList& list = search_.list;
  halo_.clear();
  for (const int block : blocks) {
    const int sender = territory_.rank_of_slot(block * block_rows);
    if (sender == ranks_.index()) continue;
    for_each_block_row(block, territory_.slot_count(), [&](int slot) { halo_.read(slot, sender); });
  }
  halo_.tell_senders();
  for (float* const field : {sorted.x, sorted.y, sorted.z}) halo_.share(field);
  for (int* const field : {sorted.tags, sorted.slot_places, list.slot_atoms, list.slot_types}) {
    halo_.share(field);
  }
  halo_.share(search_.atoms.sites);
  for (int rank = 0; rank < ranks_.count(); ++rank) {
    for (const int slot : halo_.rows_from(rank)) {
      const int atom = list.slot_atoms[slot];
      if (atom < search_.atoms.count) search_.atoms.anchors[atom].slot = slot;
    }
  }
}

template <class Real>
void DividedSort<Real>::run(SortPhase phase, Clock clock, const std::vector<int>& atoms) const {
  sort_part(Exec(), search_, clock, phase, {0, static_cast<int>(atoms.size()), atoms.data()});
}

template class DividedSort<float>;
template class DividedSort<double>;

}  // namespace lilliput::md
