#include "physics/md/regions/partners.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "physics/md/regions/blocks.hpp"

namespace lilliput::md {

template <class Real>
Partners<Real>::Partners(const Group& ranks, const ForceField<Real>& field,
                         const Territory& territory)
    : ranks_(ranks),
      field_(field),
      atoms_(field.atoms()),
      territory_(territory),
      slots_(ranks),
      listed_atoms_(ranks) {}

template <class Real>
void Partners<Real>::follow_atoms() {
  if (ranks_.count() == 1) return;
  BlockCollector reached(atoms_.listed_count);
  for (const Territory::Errand& errand : territory_.errands()) reached.add_blocks(errand.blocks);
  if (ranks_.is_first()) {
    for (const int atom : field_.tables().restrained_atoms) reached.add(atom, atom);
  }
  std::vector<int> blocks;
  reached.hand_over(blocks);
  listed_atoms_.clear();
  for (const int block : blocks) {
    for_each_block_row(block, atoms_.listed_count, [&](int atom) {
      if (atoms_.is_listed(atom)) listed_atoms_.read(atom, territory_.rank_of_atom(atom));
    });
  }
  listed_atoms_.tell_senders();
}

template <class Real>
void Partners<Real>::follow_lists(Control& control, const std::vector<int>& blocks) {
  if (ranks_.count() == 1) return;
  for (const Control& other : ranks_.gather(control)) {
    control.halted_at = min(control.halted_at, other.halted_at);
    control.longest_list = max(control.longest_list, other.longest_list);
  }
  slots_.clear();
  for (const int block : blocks) read_slots(slots_, block);
  slots_.tell_senders();
}

template <class Real>
void Partners<Real>::fetch_positions(Clock clock) {
  if (is_whole_) return;
  if (!clock.search_is_due()) slots_.share(atoms_.sites);
  listed_atoms_.share(atoms_.positions);
}

template <class Real>
void Partners<Real>::deliver_forces(Control& control, bool everywhere) {
  if (ranks_.count() == 1) return;
  const auto sum = [&](ForceSum* rows, std::size_t count) { ranks_.sum(&rows->x, 4 * count); };
  if (everywhere) {
    sum(atoms_.pair_forces, Index{control.cluster_count} * cluster_size);
    sum(atoms_.listed_forces, atoms_.listed_count);
    pool_tallies();
  } else {
    slots_.collect(atoms_.pair_forces);
    listed_atoms_.collect(atoms_.listed_forces);
  }
  sum(&control.net_mesh_force, 1);
}

template <class Real>
void Partners<Real>::compare_notes(Control& control, bool has_tallies) {
  if (ranks_.count() == 1) return;
  is_whole_ = false;
  struct Notes {
    int search_step, failed_at, failed_atom;
  };
  const Notes own{control.search_step, control.failed_at, control.failed_atom};
  for (const auto& [search_step, failed_at, failed_atom] : ranks_.gather(own)) {
    control.search_step = max(control.search_step, search_step);
    auto failure = std::tie(control.failed_at, control.failed_atom);
    if (std::tie(failed_at, failed_atom) < failure) failure = std::tie(failed_at, failed_atom);
  }
  if (has_tallies) pool_tallies();
}

template <class Real>
void Partners<Real>::reunite() {
  if (std::exchange(is_whole_, true)) return;
  const Search<Real>& search = field_.search();
  Halo all(ranks_);
  for (int atom = 0; atom < atoms_.count; ++atom) all.read(atom, territory_.rank_of_atom(atom));
  all.tell_senders();
  for (auto* rows : {atoms_.positions, atoms_.velocities, search.buffers.searched_positions})
    all.share(rows);
  all.share(atoms_.images);
  all.share(atoms_.anchors);

  int* const slot_atoms = search.list.slot_atoms;
  std::fill_n(slot_atoms, territory_.slot_count(), atoms_.count);
  for (int atom = 0; atom < atoms_.count; ++atom) slot_atoms[atoms_.anchors[atom].slot] = atom;
  for (int slot = 0; slot < territory_.slot_count(); ++slot) {
    if (slot_atoms[slot] == atoms_.count) atoms_.sites[slot] = {};
  }
  all.clear();
  for (int block = 0; block < blocks_of(territory_.slot_count()); ++block) read_slots(all, block);
  all.tell_senders();
  all.share(atoms_.sites);
}

template <class Real>
void Partners<Real>::read_slots(Halo& halo, int block) const {
  const int* const slot_atoms = field_.search().list.slot_atoms;
  for_each_block_row(block, territory_.slot_count(),
                     [&](int slot) { halo.read(slot, territory_.rank_of_atom(slot_atoms[slot])); });
}

template <class Real>
void Partners<Real>::pool_tallies() const {
  ranks_.sum(atoms_.tallies.sums, Index{Tallies::copies} * tally::count);
}

template class Partners<float>;
template class Partners<double>;

}  // namespace lilliput::md
