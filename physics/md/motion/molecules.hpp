// What barostats need of the molecules. Results do not depend on the number of threads.
#pragma once

#include "core/array.hpp"
#include "physics/md/device/atoms.hpp"
#include "physics/md/device/centres.hpp"
#include "physics/md/system.hpp"

namespace lilliput::md {

/// A few atoms of one molecule, which one thread works through.
struct MoleculePiece {
  int first, count;  ///< among the members
  int pool;          ///< where the pieces of its molecule meet; -1 if it is the only one
  double mass;       ///< of the molecule, in its first piece; 0 in the others
};

struct MoleculeMember {
  int atom;
  double share;  ///< of the molecule's mass
};

template <class Real>
class Molecules {
 public:
  Molecules(const Exec& exec, const System& system);

  /// The two calls below need these, of the atoms as they then stand.
  void find_centres(const Exec& exec, const Atoms<Real>& atoms) const;

  /// Tallies the kinetic energy of the centres of mass, and turns the atomic virial of the pair and
  /// mesh forces into the molecular one: it adds (x - centre) F for each atom, by axis.
  void measure(const Exec& exec, const Atoms<Real>& atoms, Clock clock) const;

  /// Moves each centre by `Control::box_scale`, which the cell has already taken, and publishes the
  /// atoms for step `clock.now() + 1`.
  void scale(const Exec& exec, const Atoms<Real>& atoms, Clock clock) const;

 private:
  Array<MoleculeMember> members_;
  Array<MoleculePiece> pieces_;  ///< those with a pool come first
  int pooled_pieces_ = 0;
  Array<CentreSum> pools_;  ///< two for each: the centre, and its velocity
};

}  // namespace lilliput::md
