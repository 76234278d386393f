// What falls to one rank. Slots run through the box slab by slab, and each rank takes a run of
// them: its lists and pairs, its charges on the mesh, and the tiles and bundles that start there.
#pragma once

#include <vector>

#include "core/group.hpp"
#include "physics/md/bonded/tables.hpp"
#include "physics/md/device/atoms.hpp"
#include "physics/md/motion/groups.hpp"
#include "physics/md/regions/crew.hpp"

namespace lilliput::md {

/// Ranks divide the slots in these, and the mesh takes one at a time.
inline constexpr int patch_slots = 256;

class Territory {
 public:
  /// Bundles that one worker takes together, and the blocks of atoms that they reach.
  struct Errand {
    std::vector<int> bundles, blocks;
  };

  Territory(const Group& ranks, const Groups& groups, const BondedTables& bonded, int atom_count);

  /// After a sort. The borders move towards the ranks that were the busier. Collective.
  void divide_slots(int slots, double busy_seconds);
  /// After that, and only while every rank has all atoms.
  void divide_atoms(const Anchor* anchors);
  bool has_atoms() const { return !all_tiles_.empty(); }

  int slot_count() const { return slot_count_; }
  Range patches() const { return patches_of(ranks_.index()); }
  Range slots() const { return slots_of(patches()); }
  Range slots_of(Range patches) const {
    return {min(patches.first * patch_slots, slot_count_),
            min(patches.end * patch_slots, slot_count_)};
  }
  int rank_of_slot(int slot) const;

  /// In the order of the slots.
  const std::vector<int>& tiles(bool all) const { return all ? all_tiles_ : own_tiles_; }
  const std::vector<Errand>& errands() const { return errands_; }

  /// Those of its tiles; none for a rank on its own.
  const std::vector<int>& atoms() const { return own_atoms_; }
  /// Negative for the atom that fills empty slots.
  int rank_of_atom(int atom) const { return atom_ranks_[atom]; }

 private:
  Range patches_of(int rank) const { return {borders_[rank], borders_[rank + 1]}; }
  int first_atom(int bundle) const;
  void make_errands();

  Group ranks_;
  const Groups& groups_;
  const BondedTables& bonded_;
  std::vector<double> widths_;  ///< by rank, in any unit
  std::vector<int> borders_;    ///< in patches
  int slot_count_ = 0;
  std::vector<int> atom_ranks_, own_atoms_;
  std::vector<int> all_tiles_, own_tiles_;
  std::vector<int> bundles_;  ///< all, along the chains
  std::vector<Errand> errands_;
};

}  // namespace lilliput::md
