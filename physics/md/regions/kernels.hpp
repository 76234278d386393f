// The pack traversal's tasks. Each does a small part of a step, on the thread that calls it.
#pragma once

#include <memory>

#include "physics/md/regions/private_sums.hpp"
// The formulas find the packs' overloads by argument.
#include "physics/md/bonded/terms.hpp"
#include "physics/md/motion/leapfrog.hpp"
#include "physics/md/pairs/forces.hpp"
#include "physics/md/regions/crew.hpp"

namespace lilliput::md {

/// One worker's room for building lists.
class ListBuilder {
 public:
  explicit ListBuilder(int slots);
  ListBuilder(ListBuilder&&) noexcept;
  ~ListBuilder();

  /// Also gives the blocks of slots that the lists reach. Halts the batch if one does not fit.
  template <class Real>
  void build(const Search<Real>& search, Clock clock, Range clusters, std::vector<int>& blocks);

  /// Gives only those blocks, and reads no slots but the clusters' own.
  void survey(const SortedAtoms& sorted, const Cell& cell, float radius, Range clusters,
              std::vector<int>& blocks);

 private:
  class Room;
  std::unique_ptr<Room> room_;
};

template <class Real>
void add_cluster_forces(const Pairs<Real>& pairs, const Cell& cell, Range clusters, Tallied tallied,
                        int worker, Target<Real> target);

template <class Real>
void add_bundle_forces(const BondedTerms<Real>& terms, const Bundle& bundle, bool measure,
                       int worker, Target<Real> target);

/// The pair forces hold those of the mesh too, with their weight. Tile `next` will likely follow.
template <class Real>
void move_tile(const Motion<Real>& motion, Clock clock, int index, int next, int mesh_weight,
               bool measure, int worker);

}  // namespace lilliput::md
