#include "physics/md/regions/partners.hpp"

#include <tuple>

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
      listed_atoms_(ranks),
      all_atoms_(ranks) {}

template <class Real>
void Partners<Real>::follow_atoms() {
  if (ranks_.count() == 1) return;
  std::vector<std::uint8_t> reached(blocks_of(atoms_.listed_count));
  for (const Territory::Errand& errand : territory_.errands()) {
    for (const int block : errand.blocks) reached[block] = 1;
  }
  if (ranks_.is_first()) {
    for (const int atom : field_.tables().restrained_atoms) reached[atom / block_rows] = 1;
  }
  listed_atoms_.lay_out(territory_.owners(atoms_.listed_count), reached);
  all_atoms_.lay_out(territory_.owners(atoms_.count));
}

template <class Real>
void Partners<Real>::follow_lists(Control& control, const std::vector<int>* blocks, int tasks) {
  if (ranks_.count() == 1) return;
  for (const Control& other : ranks_.gather(control)) {
    control.halted_at = min(control.halted_at, other.halted_at);
    control.longest_list = max(control.longest_list, other.longest_list);
  }
  std::vector<std::uint8_t> reached(blocks_of(field_.search().list.slot_count()));
  for (int task = 0; task < tasks; ++task) {
    for (const int block : blocks[task]) reached[block] = 1;
  }
  slots_.lay_out(slot_owners(control), reached);
}

template <class Real>
void Partners<Real>::fetch_positions(Clock clock) {
  if (is_whole_) return;
  if (clock.search_is_due()) return all_atoms_.share(atoms_.positions);
  slots_.share(atoms_.sites);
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
void Partners<Real>::reunite(const Control& control) {
  if (is_whole_) return;
  all_atoms_.share(atoms_.positions);
  all_atoms_.share(atoms_.velocities);
  Halo all_slots(ranks_);
  all_slots.lay_out(slot_owners(control));
  all_slots.share(atoms_.sites);
  is_whole_ = true;
}

template <class Real>
RowOwners Partners<Real>::slot_owners(const Control& control) const {
  return territory_.owners(control.cluster_count * cluster_size, field_.search().list.slot_atoms);
}

template <class Real>
void Partners<Real>::pool_tallies() const {
  ranks_.sum(atoms_.tallies.sums, Index{Tallies::copies} * tally::count);
}

template class Partners<float>;
template class Partners<double>;

}  // namespace lilliput::md
