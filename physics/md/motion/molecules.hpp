// What barostats need of the molecules. Results do not depend on the number of threads.
#pragma once

#include "core/array.hpp"
#include "physics/md/device/atoms.hpp"
#include "physics/md/system.hpp"

namespace lilliput::md {

template <class Real>
class Molecules {
 public:
  Molecules(const Exec& exec, const System& system);

  /// Tallies the kinetic energy of the centres of mass, and turns the atomic virial of the pair and
  /// mesh forces into the molecular one: it adds (x - centre) F for each atom, by axis.
  void measure(const Exec& exec, const Atoms<Real>& atoms, Clock clock, int mesh_weight) const;

  /// Moves each centre by `Control::box_scale`, which the cell has already taken, and publishes the
  /// atoms for step `clock.now() + 1`.
  void scale(const Exec& exec, const Atoms<Real>& atoms, Clock clock) const;
};

}  // namespace lilliput::md
