#include "physics/md/pairs/search.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "physics/md/plan.hpp"
#include "platforms/phases.hpp"

namespace lilliput::md {
namespace {

/// For each atom and one more, the atoms that exclude it.
struct ExclusionLists {
  explicit ExclusionLists(const System& system)
      : starts(system.atom_count() + 2), partners(2 * system.exclusions.size()) {
    for (const auto& [a, b] : system.exclusions) {
      ++starts[a];
      ++starts[b];
    }
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    for (const auto& [a, b] : system.exclusions) {
      partners[--starts[a]] = b;
      partners[--starts[b]] = a;
    }
  }

  std::vector<int> starts, partners;
};

}  // namespace

SearchGrid::SearchGrid(int atom_count, const Vector& brick) : atoms(atom_count) {
  const double sparsest = brick.x * brick.y * brick.z / (atom_count + 1000.0);
  const double side = std::cbrt(std::max(cluster_size / liquid_density, sparsest));
  const auto count = [](double ratio) { return max(1, static_cast<int>(std::lround(ratio))); };
  columns_x = count(brick.x / side);
  columns_y = count(brick.y / side);
  layers = count(2 * brick.z / side);
}

template <class Real>
PairSearch<Real>::PairSearch(const Exec& exec, const System& system, const Atoms<Real>& atoms,
                             const int* types, const SearchGrid& grid, const Vector& brick)
    : owner_(exec) {
  const ExclusionLists exclusions(system);
  const int columns = grid.columns_x * grid.columns_y;
  const int bins = columns * (grid.layers + 1);
  const int slots = grid.slot_count();
  std::vector<int> own_places(slots);
  std::iota(own_places.begin(), own_places.end(), 0);
  search_.atoms = atoms;
  search_.types = types;
  search_.exclusions = {owner_.upload(exclusions.starts), owner_.upload(exclusions.partners)};
  search_.buffers = {owner_.zeros<int>(bins),
                     owner_.zeros<int>(columns),
                     owner_.zeros<int>(grid.columns_x),
                     owner_.zeros<SortBuffers::Ticket>(atoms.count),
                     owner_.zeros<SortBuffers::Key>(slots),
                     owner_.zeros<int>(slots),
                     owner_.zeros<Row<double>>(atoms.count),
                     owner_.zeros<Cell>(1)};
  search_.sorted = {grid.columns_x,
                    grid.columns_y,
                    grid.layers,
                    owner_.zeros<int>(bins),
                    owner_.zeros<int>(grid.cluster_limit()),
                    owner_.zeros<float>(slots),
                    owner_.zeros<float>(slots),
                    owner_.zeros<float>(slots),
                    owner_.zeros<int>(slots),
                    owner_.upload(own_places)};
  search_.phase_counters = owner_.zeros<PhaseCounters>(1);
  search_.list.next_cluster = owner_.zeros<int>(1);
  search_.list.cluster_limit = grid.cluster_limit();
  search_.list.heads = owner_.zeros<ListHead>(grid.cluster_limit());
  search_.list.slot_atoms = owner_.upload(std::vector<int>(slots, atoms.count));
  search_.list.slot_types = owner_.zeros<int>(slots);
  const double rounding = 1e-3 + 1e-6 * std::max({brick.x, brick.y, brick.z});
  search_.radius = static_cast<float>(atoms.list_radius + rounding);
  reserve(list_capacity(atoms.list_radius) * 4 / 5);
}

template <class Real>
void PairSearch<Real>::reserve(int length) {
  PairList& list = search_.list;
  list.capacity = round_up(length + length / 4, list_granule);
  entries_ = details_ = {};
  entries_ = allocate<int>("md::list::entries", Index{list.cluster_limit} * list.capacity);
  details_ = allocate<int>("md::list::details", Index{list.cluster_limit} * list.capacity);
  list.entries = entries_.data();
  list.details = details_.data();
}

template class PairSearch<float>;
template class PairSearch<double>;

}  // namespace lilliput::md
