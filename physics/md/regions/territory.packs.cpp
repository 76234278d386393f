#include "physics/md/regions/territory.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "physics/md/regions/blocks.hpp"

namespace lilliput::md {

Territory::Territory(const Group& ranks, const Groups& groups, const BondedTables& bonded,
                     int atom_count)
    : ranks_(ranks),
      groups_(groups),
      bonded_(bonded),
      widths_(ranks.count(), 1),
      borders_(ranks.count() + 1),
      atom_ranks_(atom_count + 1),
      bundles_(bonded.bundles.size()) {
  atom_ranks_.back() = -1;
  std::iota(bundles_.begin(), bundles_.end(), 0);
  std::stable_sort(bundles_.begin(), bundles_.end(),
                   [&](int a, int b) { return first_atom(a) < first_atom(b); });
  if (ranks.count() == 1) make_errands();
}

void Territory::divide_slots(int slots, double busy_seconds) {
  slot_count_ = slots;
  const int count = ranks_.count();
  const std::vector<double> busy = ranks_.gather(busy_seconds + 1e-9);
  const double mean = std::accumulate(busy.begin(), busy.end(), 0.0) / count;
  for (int rank = 0; rank < count; ++rank) {
    const double change = std::clamp(std::sqrt(mean / busy[rank]), 0.9, 1.1);
    widths_[rank] = std::max(widths_[rank] * change, 0.05);
  }
  const double whole = std::accumulate(widths_.begin(), widths_.end(), 0.0);
  double sum = 0;
  for (int rank = 0; rank < count; ++rank) {
    sum += widths_[rank] *= count / whole;
    borders_[rank + 1] = static_cast<int>(std::lround(sum / count * divide_up(slots, patch_slots)));
  }
  // Nodes with other maths libraries must agree too.
  ranks_.broadcast_bytes(borders_.data(), borders_.size() * sizeof(int), 0);
}

void Territory::divide_atoms(const Anchor* anchors) {
  std::vector<std::pair<int, int>> by_slot;
  for (const Tile& tile : groups_.tiles) {
    const int* const atoms = &groups_.atoms[tile.first_atom];
    int slots[Tile::width];
    int count = 0;
    for (; count < Tile::width && atoms[count] >= 0; ++count)
      slots[count] = anchors[atoms[count]].slot;
    std::nth_element(slots, slots + count / 2, slots + count);
    by_slot.emplace_back(slots[count / 2], static_cast<int>(by_slot.size()));
  }
  std::sort(by_slot.begin(), by_slot.end());

  all_tiles_.clear();
  own_tiles_.clear();
  for (const auto& [slot, index] : by_slot) {
    const int rank = rank_of_slot(slot);
    all_tiles_.push_back(index);
    if (rank == ranks_.index()) own_tiles_.push_back(index);
    const Tile& tile = groups_.tiles[index];
    for (int place = 0; ranks_.count() > 1 && place < tile.members * Tile::width; ++place) {
      if (const int atom = groups_.atoms[tile.first_atom + place]; atom >= 0)
        atom_ranks_[atom] = rank;
    }
  }
  if (ranks_.count() == 1) return;
  own_atoms_.clear();
  for (int atom = 0; atom_ranks_[atom] >= 0; ++atom) {
    if (atom_ranks_[atom] == ranks_.index()) own_atoms_.push_back(atom);
  }
  make_errands();
}

int Territory::rank_of_slot(int slot) const {
  const auto after = std::upper_bound(borders_.begin(), borders_.end(), slot / patch_slots);
  return static_cast<int>(after - borders_.begin()) - 1;
}

int Territory::first_atom(int bundle) const {
  return bonded_.atoms[Index{bonded_.bundles[bundle].first_atom} * bundle_size];
}

void Territory::make_errands() {
  constexpr std::size_t errand_size = 8;
  errands_.clear();
  for (const int bundle : bundles_) {
    if (atom_ranks_[first_atom(bundle)] != ranks_.index()) continue;
    if (errands_.empty() || errands_.back().bundles.size() == errand_size) errands_.emplace_back();
    errands_.back().bundles.push_back(bundle);
  }
  BlockCollector collector(bonded_.listed_count);
  for (Errand& errand : errands_) {
    for (const int index : errand.bundles) {
      const Bundle& bundle = bonded_.bundles[index];
      const int* const atoms = &bonded_.atoms[Index{bundle.first_atom} * bundle_size];
      for (int i = 0; i < bundle.atom_count * bundle_size; ++i) collector.add(atoms[i], atoms[i]);
    }
    collector.hand_over(errand.blocks);
  }
}

}  // namespace lilliput::md
