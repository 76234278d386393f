#include "physics/md/motion/water_order.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace lilliput::md {
namespace {

/// The atoms of each group of the commonest shape of water.
std::vector<int> waters_of(const Groups& groups, int& members) {
  std::vector<int> tiles_by_shape(groups.shapes.size());
  for (const Tile& tile : groups.tiles) {
    if (tile.kind == Tile::Kind::water) ++tiles_by_shape[tile.parameters];
  }
  const auto shape =
      std::max_element(tiles_by_shape.begin(), tiles_by_shape.end()) - tiles_by_shape.begin();
  std::vector<int> atoms;
  for (const Tile& tile : groups.tiles) {
    if (tile.kind != Tile::Kind::water || tile.parameters != shape) continue;
    if (members == 0) members = tile.members;
    const int* const first = &groups.atoms[tile.first_atom];
    for (int group = 0; tile.members == members && group < Tile::width && first[group] >= 0;
         ++group) {
      for (int k = 0; k < members; ++k) atoms.push_back(first[k * Tile::width + group]);
    }
  }
  return atoms;
}

/// Keeps those that nothing in the topology tells from the one in the middle: all pairs within
/// them are excluded and no others, and they are in no bonded term or restraint.
std::vector<int> keep_alike(const std::vector<int>& atoms, int members, const System& system,
                            const BondedTables& bonded) {
  const int count = static_cast<int>(atoms.size()) / members;
  std::vector<int> water_of(system.atom_count(), count);
  for (int i = 0; i < count * members; ++i) water_of[atoms[i]] = i / members;
  std::vector<int> inner_exclusions(count + 1);
  std::vector<bool> is_tied(count + 1);
  for (const auto& [a, b] : system.exclusions) {
    if (water_of[a] == water_of[b]) {
      ++inner_exclusions[water_of[a]];
    } else {
      is_tied[water_of[a]] = is_tied[water_of[b]] = true;
    }
  }
  const int* const model = &atoms[Index{count / 2} * members];
  const auto is_like = [&](int atom, int other) {
    return !bonded.is_listed(atom) && system.charges[atom] == system.charges[other] &&
           system.masses[atom] == system.masses[other] && system.types[atom] == system.types[other];
  };
  std::vector<int> kept;
  for (int water = 0; water < count; ++water) {
    const int* const own = &atoms[Index{water} * members];
    if (!is_tied[water] && 2 * inner_exclusions[water] == members * (members - 1) &&
        std::equal(own, own + members, model, is_like)) {
      kept.insert(kept.end(), own, own + members);
    }
  }
  return kept;
}

}  // namespace

WaterOrder::WaterOrder(const Exec& exec, const System& system, const Groups& groups,
                       const BondedTables& bonded)
    : exec_(exec), owner_(exec), atom_count_(system.atom_count()) {
  std::vector<int> names(atom_count_);
  std::iota(names.begin(), names.end(), 0);
  names_ = owner_.upload(names);
  std::vector<int> atoms = waters_of(groups, members_);
  if (atoms.empty()) return;
  atoms = keep_alike(atoms, members_, system, bonded);
  count_ = static_cast<int>(atoms.size()) / members_;
  std::vector<int> waters(atom_count_ + 1, -1);
  for (int water = 0; water < count_; ++water) waters[atoms[Index{water} * members_]] = water;
  atoms_ = owner_.upload(atoms);
  waters_ = owner_.upload(waters);
  sources_ = owner_.zeros<int>(count_);
  spare_ = owner_.zeros<Row<double>>(atom_count_);
}

std::vector<double> WaterOrder::save() const {
  const std::vector<int> names = download(exec_, names_, atom_count_);
  return {names.begin(), names.end()};
}

void WaterOrder::restore(const std::vector<double>& order) const {
  if (count_ == 0) return;
  const std::vector<int> atoms = download(exec_, atoms_, Index{count_} * members_);
  std::vector<int> unplaced = download(exec_, waters_, atom_count_);
  std::vector<int> names(atom_count_);
  std::iota(names.begin(), names.end(), 0);
  for (std::size_t first = 0; first < atoms.size(); first += members_) {
    const double name = order[atoms[first]];
    if (name < 0 || name >= atom_count_) return;
    const Index water = std::exchange(unplaced[static_cast<int>(name)], -1);
    if (water < 0) return;
    for (int k = 0; k < members_; ++k) names[atoms[first + k]] = atoms[water * members_ + k];
  }
  copy_bytes(exec_, names_, names.data(), names.size() * sizeof(int));
  exec_.fence();
}

void WaterOrder::take_in(const Vectors& from, Row<double>* rows) const {
  const int* const names = names_;
  const Vector* const vectors = from.finished_data();
  for_each(
      exec_, "md::water_order::take_in", atom_count_,
      KOKKOS_LAMBDA(Index atom) { rows[atom] = vectors[names[atom]].with(rows[atom].w); });
  exec_.fence();
}

void WaterOrder::hand_out(const Row<double>* rows, double factor, Vectors& to) const {
  const int* const names = names_;
  Vector* const vectors = to.finished_data();
  for_each(
      exec_, "md::water_order::hand_out", atom_count_,
      KOKKOS_LAMBDA(Index atom) { vectors[names[atom]] = xyz(rows[atom]) * factor; });
  exec_.fence();
}

void WaterOrder::follow_slots(const PairList& list, const Control* control, Row<double>* positions,
                              Row<double>* velocities) const {
  if (count_ == 0) return;
  find_sources(list, control);
  permute(positions);
  permute(velocities);
  permute(names_);
}

void WaterOrder::find_sources(const PairList& list, const Control* control) const {
  const int* const waters = waters_;
  const int* const slot_atoms = list.slot_atoms;
  int* const sources = sources_;
  for_each_with_running_sum<int>(
      exec_, "md::water_order::find_sources", list.slot_count(),
      KOKKOS_LAMBDA(int slot, int& before, bool is_final) {
        if (slot >= control->cluster_count * cluster_size || waters[slot_atoms[slot]] < 0) return;
        if (is_final) sources[before] = waters[slot_atoms[slot]];
        ++before;
      });
}

template <class T>
void WaterOrder::permute(T* by_atom) const {
  const int members = members_;
  const int* const atoms = atoms_;
  const int* const sources = sources_;
  T* const before = reinterpret_cast<T*>(spare_);
  copy_bytes(exec_, before, by_atom, atom_count_ * sizeof(T));
  for_each(
      exec_, "md::water_order::permute", Index{count_} * members, KOKKOS_LAMBDA(Index i) {
        by_atom[atoms[i]] = before[atoms[Index{sources[i / members]} * members + i % members]];
      });
}

}  // namespace lilliput::md
