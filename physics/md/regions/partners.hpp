// What the ranks of one system tell each other in a step, besides the mesh. Each holds arrays for
// all atoms, but within a batch keeps up only the rows that it moves or reaches.
#pragma once

#include <vector>

#include "physics/md/force_field.hpp"
#include "physics/md/regions/halo.hpp"
#include "physics/md/regions/territory.hpp"

namespace lilliput::md {

/// All calls are collective, and for a rank on its own do nothing.
template <class Real>
class Partners {
 public:
  Partners(const Group& ranks, const ForceField<Real>& field, const Territory& territory);

  /// Whether this rank has all atoms up to date.
  bool is_whole() const { return is_whole_; }

  /// After the territory has divided the atoms.
  void follow_atoms();
  /// After a search, from the blocks of slots that the lists reach. All halt if one has.
  void follow_lists(Control& control, const std::vector<int>& blocks);

  /// Brings what the forces of this step read. A search brings the sites itself.
  void fetch_positions(Clock clock);
  /// Takes the forces to the ranks that move the atoms, or to all with the tallies.
  void deliver_forces(Control& control, bool everywhere);
  /// After each has moved its own atoms.
  void compare_notes(Control& control, bool has_tallies);
  /// Gives every rank all that one on its own would have between steps, but for the lists.
  void reunite();

 private:
  void read_slots(Halo& halo, int block) const;
  void pool_tallies() const;

  Group ranks_;
  const ForceField<Real>& field_;
  const Atoms<Real>& atoms_;
  const Territory& territory_;
  Halo slots_, listed_atoms_;
  bool is_whole_ = true;
};

}  // namespace lilliput::md
