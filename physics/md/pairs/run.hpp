// For pack traversals only.
#pragma once

#include "platforms/pack_rows.hpp"
// The formulas find the packs' overloads by argument.
#include "physics/md/pairs/forces.hpp"

namespace lilliput::md {

/// Part of a cluster's list, on its way through three loops.
template <class Real>
struct Run {
  int begin, chunks;
  ListHead head;  ///< counted from `begin`
  // Pruning may write one pack beyond the end.
  Ints slots[run_length + 1], details[run_length + 1];
  Pack<Real> x[run_length + 1], y[run_length + 1], z[run_length + 1], charges[run_length + 1];
  const int *next_entries, *next_details;  ///< of the next list, where this run lies in its own
  Vec3<Pack<Real>> forces[run_length];
  RunSums<Pack<Real>> sums;

  Vec3<Pack<Real>> force_on(int chunk) const {
    using V = Pack<Real>;
    return {V::load(forces[chunk].x), V::load(forces[chunk].y), V::load(forces[chunk].z)};
  }
};

}  // namespace lilliput::md
