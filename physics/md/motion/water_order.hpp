// Waters wander, and in time those that are neighbours in the arrays lie anywhere in the box. As
// they are all alike, they can trade places in the arrays with no change to the topology. Every
// kernel that goes from atoms to slots or to the mesh then finds its data close together.
#pragma once

#include "physics/md/bonded/tables.hpp"
#include "physics/md/device/owner.hpp"
#include "physics/md/motion/groups.hpp"
#include "physics/md/pairs/list.hpp"
#include "physics/md/vectors.hpp"

namespace lilliput::md {

class WaterOrder {
 public:
  WaterOrder(const Exec& exec, const System& system, const Groups& groups,
             const BondedTables& bonded);

  /// On the device, by atom: the topology's number of the atom that stands there now.
  int* names() const { return names_; }

  std::vector<double> save() const;
  /// Takes up an order in which only waters have traded places, and ignores any other.
  void restore(const std::vector<double>& order) const;

  /// From the topology's order to rows, whose last fields stay. Waits, as does `hand_out`.
  void take_in(const Vectors& from, Row<double>* rows) const;
  void hand_out(const Row<double>* rows, double factor, Vectors& to) const;

  /// Puts the waters in the order of their slots, which are then out of date.
  void follow_slots(const PairList& list, const Control* control, Row<double>* positions,
                    Row<double>* velocities) const;

  // nvcc wants the functions that hold kernels public.
  void find_sources(const PairList& list, const Control* control) const;
  template <class T>
  void permute(T* by_atom) const;

 private:
  Exec exec_;
  Owner owner_;
  int atom_count_;
  int count_ = 0;    ///< of the waters that may trade places
  int members_ = 0;  ///< of each
  const int* atoms_ = nullptr;
  const int* waters_ = nullptr;  ///< by atom: the water that it is the first of, or -1
  int* sources_ = nullptr;       ///< by water: the one that is to move there
  Row<double>* spare_ = nullptr;
  int* names_;
};

}  // namespace lilliput::md
