#pragma once

#include "core/array.hpp"
#include "core/random.hpp"
#include "physics/md/device/atoms.hpp"
#include "physics/md/motion/groups.hpp"
#include "physics/md/settings.hpp"

namespace lilliput::md {

/// What the kernels of a step need, by value.
template <class Real>
struct Motion {
  Atoms<Real> atoms;
  const Water* waters;
  const int* water_shapes;
  const WaterShape* shapes;
  const Star* stars;
  const int* free_atoms;
  int water_count, star_count, free_count;

  double time_step;  ///< in Amber's unit
  double friction;   ///< Langevin's collision rate times half the step
  double tolerance;
  double inverse_total_mass;
  bool remove_net_force;
  RandomStream collisions;
  const Targets* targets;  ///< by step of the batch
};

/// Takes every group through one step.
template <class Real>
void move_groups(const Exec& exec, const Motion<Real>& motion, Clock clock, int mesh_weight,
                 bool measure);

/// Moves the atoms: one kernel sums and clears their forces, kicks, drifts and constrains them, and
/// hands the new positions to the next step's forces.
template <class Real>
class Leapfrog {
 public:
  Leapfrog(const Exec& exec, const System& system, const DynamicsSettings& settings,
           const Atoms<Real>& atoms, const Targets* targets);

  /// Tallies the three kinetic energies if `measure` is set.
  void step(const Exec& exec, Clock clock, int mesh_weight, bool measure) const;

  /// Copies out the forces that `step` would use.
  void keep_forces(const Exec& exec, Clock clock, int mesh_weight, Vector* forces) const;

  /// Puts the extra points in place, and hands all positions to the forces of the present step.
  void publish(const Exec& exec, Clock clock) const;

  /// Tallies the momentum and the kinetic energy of the velocities as they stand.
  void measure_velocities(const Exec& exec, const Control* control) const;

  /// `sums` holds the tally of `measure_velocities`, on the device.
  void remove_momentum(const Exec& exec, const double* sums) const;

 private:
  Array<Water> waters_;
  Array<int> water_shapes_, free_atoms_;
  Array<WaterShape> shapes_;
  Array<Star> stars_;
  Motion<Real> motion_;
};

}  // namespace lilliput::md
