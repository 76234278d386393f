// One system on several GPUs. Each holds and moves all atoms, but computes only part of the
// forces. The parts are pooled as integers, so the number of ranks changes no bit.
#pragma once

#include "core/group.hpp"
#include "physics/md/pairs/list.hpp"
#include "physics/md/plan.hpp"

namespace lilliput::md {

/// The first rank takes the mesh and the last the bonded terms. Slabs of clusters even out the
/// cost.
class Teamwork {
 public:
  Teamwork(Group ranks, const Plan& plan, int atom_count, int bonded_term_count);

  bool takes_mesh() const { return ranks_.is_first(); }
  bool takes_bonded() const { return ranks_.index() == ranks_.count() - 1; }
  ClusterShare share() const { return share_; }

  /// Leaves every rank with all forces and tallies, and halts all if one has halted. Waits for
  /// `exec`.
  template <class Real>
  void pool(const Exec& exec, const Atoms<Real>& atoms, int slots, Control* control,
            bool mesh) const;

 private:
  Group ranks_;
  ClusterShare share_{};
};

}  // namespace lilliput::md
