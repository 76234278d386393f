// A counting sort into bins, each a layer of a column. Atomics hand out the places within a bin in
// any order; ranking by height and atom number then makes the result unique.
#include "core/launch.hpp"
#include "physics/md/pairs/list.hpp"

namespace lilliput::md {
namespace {

/// A GPU meets these kernels at every step, so they are launched small enough to skip quickly.
template <class Kernel>
void for_each_if_due(const Exec& exec, const char* label, Clock clock, int count, Kernel kernel) {
  const int threads = on_gpu ? min(count, 1 << 16) : count;
  if (!on_gpu && !clock.search_is_due()) return;
  for_each(
      exec, label, threads, KOKKOS_LAMBDA(Index thread) {
        if (!clock.search_is_due()) return;
        for (int i = static_cast<int>(thread); i < count; i += threads) kernel(i);
      });
}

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
  if (atomic_add(&buffers.column_counts[column], 1) % cluster_size == 0) {
    atomic_add(&buffers.row_cluster_counts[row], 1);
  }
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
  int place = first_cluster * cluster_size;
  for (int below = bottom; below < bin; ++below) place += buffers.bin_counts[below];
  sorted.layer_starts[bin] = place;
  if (bin < bottom + sorted.layers) return;

  for (; place % cluster_size != 0; ++place) buffers.place_atoms[place] = search.atoms.count;
  if (column + 1 == sorted.columns_x * sorted.columns_y) {
    control.cluster_count = place / cluster_size;
    control.searched_inverse_brick = control.cell.inverse.diagonal();
    *buffers.searched_cell = control.cell;
    ++control.searches;
  }
}

template <class Real>
LILLIPUT_INLINE void drop_into_bin(const Search<Real>& search, int atom) {
  const SortedAtoms& sorted = search.sorted;
  const SortBuffers& buffers = search.buffers;
  const auto [bin, rank] = buffers.tickets[atom];
  buffers.keys[sorted.layer_starts[bin] + rank] = {search.atoms.anchors[atom].fraction.z, atom};
  if (rank == 0) buffers.bin_counts[bin] = 0;
}

template <class Real>
LILLIPUT_INLINE void rank_in_bin(const Search<Real>& search, int atom) {
  const SortedAtoms& sorted = search.sorted;
  const SortBuffers& buffers = search.buffers;
  const int bin = buffers.tickets[atom].bin;
  const float height = search.atoms.anchors[atom].fraction.z;
  const int end = sorted.layer_starts[bin + 1];
  int place = sorted.layer_starts[bin];
  for (int other = place; other < end; ++other) {
    const SortBuffers::Key key = buffers.keys[other];
    place += static_cast<int>(key.height < height || (key.height == height && key.atom < atom));
  }
  buffers.place_atoms[place] = atom;
  if (place % cluster_size == 0) {
    sorted.cluster_columns[place / cluster_size] = bin / (sorted.layers + 1);
  }
}

template <class Real>
LILLIPUT_INLINE void fill_slot(const Search<Real>& search, const Cell& cell, int place) {
  const Atoms<Real>& atoms = search.atoms;
  const int first = place - place % cluster_size;
  std::uint32_t typed = 0;
  for (int member = 0; member < cluster_size; ++member) {
    typed |= (search.types[search.buffers.place_atoms[first + member]] != 0 ? 1U : 0U) << member;
  }
  const int atom = search.buffers.place_atoms[place];
  const int type = search.types[atom];
  const std::uint32_t before = (1U << (place - first)) - 1;
  const int slot = first + (type != 0 ? count_bits(typed & before)
                                      : count_bits(typed) + count_bits(~typed & before));
  const Vector home = atoms.in_brick(cell, atom, xyz(atoms.positions[atom]));
  atoms.sites[slot] = atoms.site_of(cell, home, atoms.velocities[atom].w);
  search.list.slot_atoms[slot] = atom;
  search.list.slot_types[slot] = type;
  search.sorted.x[place] = static_cast<float>(home.x);
  search.sorted.y[place] = static_cast<float>(home.y);
  search.sorted.z[place] = static_cast<float>(home.z);
  const bool empty = atom == atoms.count;
  search.sorted.tags[place] = empty ? -1 : slot | (type != 0 ? SortedAtoms::typed_tag : 0);
  if (!empty) atoms.anchors[atom].slot = slot;
}

}  // namespace

template <class Real>
void sort_atoms(const Exec& exec, const Search<Real>& search, Clock clock) {
  const int atoms = search.atoms.count;
  const int columns = search.sorted.columns_x * search.sorted.columns_y;
  Control* const control = clock.control;
  for_each_if_due(
      exec, "md::sort::count", clock, atoms,
      KOKKOS_LAMBDA(int atom) { count_atom(search, control->cell, atom); });
  for_each_if_due(
      exec, "md::sort::lay_out", clock, columns * (search.sorted.layers + 1),
      KOKKOS_LAMBDA(int bin) { lay_out_bin(search, *control, bin); });
  for_each_if_due(
      exec, "md::sort::drop", clock, max(atoms, columns), KOKKOS_LAMBDA(int i) {
        if (i < atoms) drop_into_bin(search, i);
        if (i < columns) search.buffers.column_counts[i] = 0;
        if (i < search.sorted.columns_x) search.buffers.row_cluster_counts[i] = 0;
      });
  for_each_if_due(
      exec, "md::sort::rank", clock, atoms, KOKKOS_LAMBDA(int atom) { rank_in_bin(search, atom); });
  for_each_if_due(
      exec, "md::sort::fill", clock, search.list.cluster_limit * cluster_size,
      KOKKOS_LAMBDA(int place) {
        if (place >= control->cluster_count * cluster_size) return;
        fill_slot(search, control->cell, place);
      });
}

template void sort_atoms(const Exec&, const Search<float>&, Clock);
template void sort_atoms(const Exec&, const Search<double>&, Clock);

}  // namespace lilliput::md
