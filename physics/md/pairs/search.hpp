#pragma once

#include "physics/md/device/owner.hpp"
#include "physics/md/pairs/list.hpp"
#include "physics/md/pairs/model.hpp"

namespace lilliput::md {

/// The bins of the sort, each about half a cluster of a liquid. A box that is mostly empty gets
/// larger ones. No buffer's size rests on how the atoms are spread.
struct SearchGrid {
  SearchGrid(int atom_count, const Vector& brick);
  int cluster_limit() const {
    return (atoms + (cluster_size - 1) * columns_x * columns_y) / cluster_size;
  }
  int slot_count() const { return cluster_limit() * cluster_size + list_granule; }
  int atoms, columns_x, columns_y, layers;
};

/// Owns the pair list and what builds it.
template <class Real>
class PairSearch {
 public:
  PairSearch(const Exec& exec, const System& system, const Atoms<Real>& atoms, const int* types,
             const SearchGrid& grid, const Vector& brick);

  /// Makes room for lists of this length and somewhat more, and loses their contents.
  void reserve(int length);

  const Search<Real>& arrays() const { return search_; }

 private:
  Owner owner_;
  Array<int> entries_, details_;
  Search<Real> search_{};
};

}  // namespace lilliput::md
