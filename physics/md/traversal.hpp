// The order in which a back end works through a step: on a GPU three streams of kernels, on a host
// a crew of threads. Each divides the step among ranks in its own way.
#pragma once

#include <memory>

#include "physics/md/engine.hpp"
#include "physics/md/force_field.hpp"
#include "physics/md/motion/leapfrog.hpp"

namespace lilliput::md {

struct Wanted {
  Tallied tallied;
  int mesh_weight;  ///< as in StepOrder
  /// Whether every rank is to get all forces and then move all atoms, so that kernels which know
  /// nothing of ranks can run before and after the move.
  bool everywhere;

  bool needs_mesh() const { return mesh_weight > 0 || tallied.any(); }
};

/// All work starts and ends on the stream that it was made with.
class Traversal {
 public:
  virtual ~Traversal() = default;

  /// Searches if that is due, and adds up the forces.
  virtual void add_forces(Clock clock, const Wanted& wanted) = 0;
  /// Moves the atoms by those forces, and tallies the kinetic energies if `measure` is set.
  virtual void move(Clock clock, const Wanted& wanted, bool measure) = 0;
  /// Gives every rank all atoms again, as any other kernel needs them. Collective.
  virtual void reunite() = 0;

  /// One phase alone, for a benchmark.
  virtual void repeat(Phase phase, Control* control) = 0;
};

template <class Real>
std::unique_ptr<Traversal> make_traversal(const Exec& exec, const ForceField<Real>& field,
                                          const Motion<Real>& motion, const Group& ranks);

}  // namespace lilliput::md
