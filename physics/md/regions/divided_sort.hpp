// The sort of the pair search, where each rank has only its own atoms. It gives each rank its own
// slots and those around them, as the whole sort would.
#pragma once

#include <vector>

#include "physics/md/pairs/list.hpp"
#include "physics/md/regions/halo.hpp"
#include "physics/md/regions/territory.hpp"

namespace lilliput::md {

/// All calls are collective, and come in this order.
template <class Real>
class DividedSort {
 public:
  DividedSort(const Group& ranks, const Search<Real>& search, const Territory& territory)
      : ranks_(ranks), search_(search), territory_(territory), halo_(ranks) {}

  /// Gives every rank the starts of all bins, and the number of clusters.
  void count(Clock clock);
  /// After the territory has divided the slots. Fills this rank's, and tells its atoms theirs.
  void fill(Clock clock);
  /// Brings the slots of these blocks from the ranks that have filled them.
  void fetch(const std::vector<int>& blocks);

 private:
  void find_residents();
  void run(SortPhase phase, Clock clock, const std::vector<int>& atoms) const;

  Group ranks_;
  const Search<Real>& search_;
  const Territory& territory_;
  Halo halo_;
  std::vector<int> residents_;  ///< the atoms of all bins that have slots of this rank
};

}  // namespace lilliput::md
