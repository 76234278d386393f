// The pair list. Atoms are sorted into columns along z, and each column is cut into clusters of
// eight. A cluster lists, one by one, the atoms within the list's radius of any of its own.
#pragma once

#include <cstdint>

#include "physics/md/device/atoms.hpp"
#include "platforms/kokkos.hpp"

namespace lilliput {
struct PhaseCounters;
}

namespace lilliput::md {

/// Lists are padded to a multiple of this, the most lanes that any traversal has.
inline constexpr int list_granule = 32;

/// An entry holds a slot in its low 24 bits, and above them the signed numbers of edges a, b and c
/// (3, 3 and 2 bits) that take that atom to the image that is meant.
namespace entry {
inline constexpr int slot_bits = 24;
inline constexpr int slot_mask = (1 << slot_bits) - 1;

template <class Int>
LILLIPUT_INLINE Int shift_code(const Vec3<Int>& n) {
  return (n.x & 7) << 24 | (n.y & 7) << 27 | n.z * (1 << 30);
}

template <class Int>
LILLIPUT_INLINE Vec3<Int> shift_of(Int code) {
  return {(((code >> 24) & 7) ^ 4) - 4, (((code >> 27) & 7) ^ 4) - 4, code >> 30};
}
}  // namespace entry

/// What the first entries of a list need besides: the atom's Lennard-Jones type, a bit for each
/// member of the cluster that excludes it, and a bit for each that must not count it at all.
namespace detail_word {
inline constexpr int type_mask = 0xffff >> 1;
inline constexpr int excluded_shift = 15;
inline constexpr int skipped_shift = excluded_shift + cluster_size;

/// Within a cluster, each pair belongs to its earlier member.
LILLIPUT_INLINE int make(int type, int excluded, int code, int cluster) {
  const auto member = static_cast<unsigned>(code) - cluster * cluster_size;
  const unsigned skipped = member < cluster_size ? 0xffU << member & 0xffU : 0;
  return type | excluded << excluded_shift | static_cast<int>(skipped) << skipped_shift;
}
}  // namespace detail_word

/// A list holds first the atoms that need masks, then the others with a Lennard-Jones type, then
/// those with only a charge, such as water's hydrogens. These are where each part ends.
struct alignas(16) ListHead {
  int masked, typed, count;
  int typed_members;  ///< they come first in the cluster
};

/// The run of clusters that one GPU takes, in parts of `whole`.
struct ClusterShare {
  static constexpr int whole = 1 << 16;
  int from, to;

  LILLIPUT_INLINE int first(const Control& control) const { return at(from, control); }
  LILLIPUT_INLINE int end(const Control& control) const { return at(to, control); }
  LILLIPUT_INLINE static int at(Index part, const Control& control) {
    return static_cast<int>(part * control.cluster_count / whole);
  }
};

struct PairList {
  ClusterShare share;
  int cluster_limit;  ///< the most there can be; `list_granule` empty slots follow them
  int capacity;       ///< of each list
  ListHead* heads;
  int* entries;
  int* details;
  int* slot_atoms;
  int* slot_types;    ///< type 0 has no Lennard-Jones term
  int* next_cluster;  ///< a counter for warps to draw from, zero between kernels

  LILLIPUT_INLINE int empty_slot(int position) const {
    return cluster_limit * cluster_size + position % list_granule;
  }
  LILLIPUT_INLINE int slot_count() const { return cluster_limit * cluster_size + list_granule; }
};

/// The atoms in order of column and height. An atom's place and its slot lie in the same cluster.
struct SortedAtoms {
  int columns_x, columns_y, layers;
  int* layer_starts;  ///< the first place of each layer of each column, and the column's end
  int* cluster_columns;
  float *x, *y, *z;  ///< by place, in the brick
  int* tags;         ///< by place: the slot and `typed_tag`, or -1 if it is empty
  int* slot_places;  ///< in the slot's own cluster, even where this rank has never filled it

  static constexpr int typed_tag = 1 << entry::slot_bits;

  LILLIPUT_INLINE int columns() const { return columns_x * columns_y; }
  LILLIPUT_INLINE int bins() const { return columns() * (layers + 1); }
};

/// Work space of the counting sort.
struct SortBuffers {
  using Key = std::uint64_t;  ///< the bits of the height, and below them the atom
  struct alignas(8) Ticket {
    int bin, rank;
  };
  int *bin_counts, *column_counts, *row_cluster_counts;
  Ticket* tickets;   ///< by atom
  Key* keys;         ///< by place, in no order within a bin
  int* place_atoms;  ///< by place, with `SortedAtoms::typed_tag`

  // What the latest search ran on, from which a resumed run gets the same lists.
  Row<double>* searched_positions;
  Cell* searched_cell;
};

/// For each atom, all that exclude it.
struct Exclusions {
  const int* starts;
  const int* partners;
};

template <class Real>
struct Search {
  Atoms<Real> atoms;
  const int* types;
  Exclusions exclusions;
  SortBuffers buffers;
  PhaseCounters* phase_counters;
  SortedAtoms sorted;
  PairList list;
  float radius;  ///< the list's, and a margin for rounding
};

enum class SortPhase { count_atoms, count_columns, lay_out, drop, rank, fill };

/// The atoms, columns, bins or places that a phase is to take: a run of them, or a list.
struct SortItems {
  int first, count;
  const int* list = nullptr;
};

/// On a host, for a rank that sorts only a part of the atoms.
template <class Real>
void sort_part(const Exec& exec, const Search<Real>& search, Clock clock, SortPhase phase,
               SortItems items);

// Both do nothing unless the search is due.

/// Gives every atom its slot, anchor and site.
template <class Real>
void sort_atoms(const Exec& exec, const Search<Real>& search, Clock clock);

/// On a GPU. Halts the batch if a list does not fit.
template <class Real>
void build_lists(const Exec& exec, const Search<Real>& search, Clock clock);

}  // namespace lilliput::md
