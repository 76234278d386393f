// A counting sort into bins, each a layer of a column. Atomics hand out the places within a bin in
// any order; ranking by height and atom number then makes the result unique.
#include "core/launch.hpp"
#include "physics/md/pairs/list.hpp"
#include "platforms/machine.hpp"
#include "platforms/phases.hpp"

namespace lilliput::md {
namespace {

LILLIPUT_INLINE int bin_along(float fraction, int bins) {
  return max(0, min(static_cast<int>(fraction * static_cast<float>(bins)), bins - 1));
}

LILLIPUT_INLINE Vector image_of(const Cell& cell, const Vector& position) {
  const Lattice<double>& edges = cell.reduced;
  const double c = floor(position.z * cell.inverse.cz);
  const double b = floor((position.y - c * edges.cy) * cell.inverse.by);
  return {floor((position.x - c * edges.cx - b * edges.bx) * cell.inverse.ax), b, c};
}

template <class Real>
LILLIPUT_INLINE void count_atom(const Search<Real>& search, const Cell& cell, int atom) {
  const SortedAtoms& sorted = search.sorted;
  const SortBuffers& buffers = search.buffers;
  const Vector position = xyz(search.atoms.positions[atom]);
  buffers.searched_positions[atom] = search.atoms.positions[atom];
  const Vector image = image_of(cell, position);
  const auto fraction =
      times(position - cell.reduced.combine(image), cell.inverse.diagonal()).as<float>();
  search.atoms.images[atom] = image.as<int>().with(0);
  search.atoms.anchors[atom] = {fraction, 0};

  const int row = bin_along(fraction.x, sorted.columns_x);
  const int column = row * sorted.columns_y + bin_along(fraction.y, sorted.columns_y);
  const int bin = column * (sorted.layers + 1) + bin_along(fraction.z, sorted.layers);
  buffers.tickets[atom] = {bin, atomic_add(&buffers.bin_counts[bin], 1)};
}

/// Turns the counts of a column's bins into their starts within it.
LILLIPUT_INLINE void count_column(const SortedAtoms& sorted, const SortBuffers& buffers,
                                  int column) {
  const int* __restrict const counts = buffers.bin_counts + Index{column} * (sorted.layers + 1);
  int* __restrict const starts = sorted.layer_starts + Index{column} * (sorted.layers + 1);
  constexpr int batch = 16;
  int total = 0;
  for (int first = 0; first <= sorted.layers; first += batch) {
    int sizes[batch];
    LILLIPUT_UNROLL
    for (int k = 0; k < batch; ++k) sizes[k] = counts[min(first + k, sorted.layers)];
    LILLIPUT_UNROLL
    for (int k = 0; k < batch; ++k) {
      if (first + k <= sorted.layers) starts[first + k] = total;
      total += sizes[k];
    }
  }
  buffers.column_counts[column] = total;
  atomic_add(&buffers.row_cluster_counts[column / sorted.columns_y],
             divide_up(total, cluster_size));
}

LILLIPUT_INLINE int clusters_before(const SortedAtoms& sorted, const SortBuffers& buffers,
                                    int column) {
  const int row = column / sorted.columns_y;
  int clusters = 0;
  for (int earlier = 0; earlier < row; ++earlier) clusters += buffers.row_cluster_counts[earlier];
  for (int earlier = row * sorted.columns_y; earlier < column; ++earlier) {
    clusters += divide_up(buffers.column_counts[earlier], cluster_size);
  }
  return clusters;
}

/// One thread for each bin, and for each column's end.
template <class Real>
LILLIPUT_INLINE void lay_out_bin(const Search<Real>& search, Control& control, int bin) {
  const SortedAtoms& sorted = search.sorted;
  const SortBuffers& buffers = search.buffers;
  const int column = bin / (sorted.layers + 1);
  const int bottom = column * (sorted.layers + 1);
  const int first_cluster = clusters_before(sorted, buffers, column);
  int place = sorted.layer_starts[bin] += first_cluster * cluster_size;
  buffers.bin_counts[bin] = 0;
  if (bin < bottom + sorted.layers) return;

  for (int cluster = first_cluster; cluster * cluster_size < place; ++cluster) {
    sorted.cluster_columns[cluster] = column;
  }
  for (; place % cluster_size != 0; ++place) buffers.place_atoms[place] = search.atoms.count;
  if (column + 1 == sorted.columns()) {
    control.cluster_count = place / cluster_size;
    control.searched_inverse_brick = control.cell.inverse.diagonal();
    *buffers.searched_cell = control.cell;
    ++control.searches;
  }
}

LILLIPUT_INLINE SortBuffers::Key key_of(const Anchor* anchors, int atom) {
  const auto height =
      static_cast<SortBuffers::Key>(max(bit_cast<int>(anchors[atom].fraction.z), 0));
  return height << 32 | static_cast<unsigned>(atom);
}

template <class Real>
LILLIPUT_INLINE void drop_into_bin(const Search<Real>& search, int atom) {
  const SortedAtoms& sorted = search.sorted;
  const SortBuffers& buffers = search.buffers;
  const auto [bin, rank] = buffers.tickets[atom];
  buffers.keys[sorted.layer_starts[bin] + rank] = key_of(search.atoms.anchors, atom);
  for (int row = atom; row < sorted.columns_x; row += search.atoms.count)
    buffers.row_cluster_counts[row] = 0;
}

template <class Real>
LILLIPUT_INLINE void rank_in_bin(const Search<Real>& search, int atom) {
  const SortedAtoms& sorted = search.sorted;
  const SortBuffers& buffers = search.buffers;
  const int bin = buffers.tickets[atom].bin;
  const SortBuffers::Key key = key_of(search.atoms.anchors, atom);
  const int end = sorted.layer_starts[bin + 1];
  int place = sorted.layer_starts[bin];
  LILLIPUT_NO_UNROLL
  for (int other = place; other < end; ++other)
    place += static_cast<int>(buffers.keys[other] < key);
  buffers.place_atoms[place] = atom | (search.types[atom] != 0 ? SortedAtoms::typed_tag : 0);
}

template <class Real>
LILLIPUT_INLINE void fill_slot(const Search<Real>& search, const Cell& cell, int place) {
  const Atoms<Real>& atoms = search.atoms;
  const int first = place - place % cluster_size;
  std::uint32_t typed = 0;
  LILLIPUT_UNROLL
  for (int member = 0; member < cluster_size; ++member) {
    typed |= static_cast<unsigned>(search.buffers.place_atoms[first + member]) >> entry::slot_bits
                                                                                      << member;
  }
  const int atom = search.buffers.place_atoms[place] & entry::slot_mask;
  const int type = search.types[atom];
  const std::uint32_t before = (1U << (place - first)) - 1;
  // Those with a type come first. A branch here could not be foreseen.
  const std::uint32_t untyped = (typed >> (place - first) & 1) - 1;
  const int slot = first + count_bits((typed & before) | (untyped & (typed | before)));
  const Vector home = atoms.in_brick(cell, atom, xyz(atoms.positions[atom]));
  atoms.sites[slot] = atoms.site_of(cell, home, atoms.velocities[atom].w);
  search.sorted.slot_places[slot] = place;
  search.list.slot_atoms[slot] = atom;
  search.list.slot_types[slot] = type;
  search.sorted.x[place] = static_cast<float>(home.x);
  search.sorted.y[place] = static_cast<float>(home.y);
  search.sorted.z[place] = static_cast<float>(home.z);
  const bool empty = atom == atoms.count;
  search.sorted.tags[place] =
      empty ? -1 : slot | (static_cast<int>(~untyped) & SortedAtoms::typed_tag);
  if (!empty) atoms.anchors[atom].slot = slot;
}

template <class Real>
struct Sort {
  static constexpr int phases = static_cast<int>(SortPhase::fill) + 1;
  Search<Real> search;
  Clock clock;

  LILLIPUT_INLINE bool wanted() const { return clock.search_is_due(); }

  LILLIPUT_INLINE int count(int number) const {
    const auto phase = static_cast<SortPhase>(number);
    if (phase == SortPhase::count_columns) return search.sorted.columns();
    if (phase == SortPhase::lay_out) return search.sorted.bins();
    return phase == SortPhase::fill ? clock.control->cluster_count * cluster_size
                                    : search.atoms.count;
  }

  LILLIPUT_INLINE void operator()(int phase, int i) const {
    switch (static_cast<SortPhase>(phase)) {
      case SortPhase::count_atoms:
        return count_atom(search, clock.control->cell, i);
      case SortPhase::count_columns:
        return count_column(search.sorted, search.buffers, i);
      case SortPhase::lay_out:
        return lay_out_bin(search, *clock.control, i);
      case SortPhase::drop:
        return drop_into_bin(search, i);
      case SortPhase::rank:
        return rank_in_bin(search, i);
      default:
        return fill_slot(search, clock.control->cell, i);
    }
  }
};

/// Each phase has one loop of its own, so that it rounds alike for all callers.
template <int Phase = 0, class Real>
__attribute__((noinline)) void run_on_host(const Exec& exec, const Sort<Real>& sort, int phase,
                                           SortItems items) {
  if constexpr (Phase < Sort<Real>::phases) {
    if (phase != Phase) return run_on_host<Phase + 1>(exec, sort, phase, items);
    for_each(exec, "md::search::sort", items.count,
             [=](int i) { sort(Phase, items.list != nullptr ? items.list[i] : items.first + i); });
  }
}

}  // namespace

template <class Real>
void sort_part([[maybe_unused]] const Exec& exec, [[maybe_unused]] const Search<Real>& search,
               [[maybe_unused]] Clock clock, [[maybe_unused]] SortPhase phase,
               [[maybe_unused]] SortItems items) {
  if constexpr (!on_gpu)
    run_on_host(exec, Sort<Real>{search, clock}, static_cast<int>(phase), items);
}

template <class Real>
void sort_atoms(const Exec& exec, const Search<Real>& search, Clock clock) {
  const Sort<Real> sort{search, clock};
  if constexpr (on_gpu) {
    const int threads = min(search.list.slot_count(), 1024 * parallel_units());
    for_each_in_phases(exec, "md::search::sort", threads, search.phase_counters, sort);
  } else if (sort.wanted()) {
    for (int phase = 0; phase < Sort<Real>::phases; ++phase) {
      sort_part(exec, search, clock, static_cast<SortPhase>(phase), {0, sort.count(phase)});
    }
  }
}

template void sort_part(const Exec&, const Search<float>&, Clock, SortPhase, SortItems);
template void sort_part(const Exec&, const Search<double>&, Clock, SortPhase, SortItems);
template void sort_atoms(const Exec&, const Search<float>&, Clock);
template void sort_atoms(const Exec&, const Search<double>&, Clock);

}  // namespace lilliput::md
