#pragma once

#include "core/random.hpp"
#include "physics/md/device/atoms.hpp"
#include "physics/md/device/owner.hpp"
#include "physics/md/motion/groups.hpp"
#include "physics/md/settings.hpp"

namespace lilliput::md {

/// What the kernels of a step need, by value.
template <class Real>
struct Motion {
  Atoms<Real> atoms;
  int tile_count;
  const Tile* tiles;
  const int* tile_atoms;
  const WaterShape* shapes;
  const double* lengths2;

  double time_step;  ///< in Amber's unit
  double inverse_step;
  double friction;     ///< Langevin's collision rate times half the step
  double damped_step;  ///< time_step / (1 + friction)
  double tolerance;
  double inverse_total_mass;
  bool remove_net_force;
  RandomStream collisions;
  const Targets* targets;  ///< by step of the batch

  /// The mesh's net force is taken off in proportion to mass, and so does no work.
  LILLIPUT_INLINE Vector common_acceleration(const Control& control, int mesh_weight) const {
    return decode_force<Real>(control.net_mesh_force) *
           (remove_net_force ? mesh_weight * inverse_total_mass : 0);
  }
};

/// On a GPU. One kernel sums and clears the forces, kicks, drifts and constrains the atoms, and
/// hands the new positions to the next step's forces.
template <class Real>
void move_tiles(const Exec& exec, const Motion<Real>& motion, Clock clock, int mesh_weight,
                bool measure);

/// Owns what the kernels of a step need, and does what is left to do between steps.
template <class Real>
class Leapfrog {
 public:
  Leapfrog(const Exec& exec, const System& system, const Groups& groups,
           const DynamicsSettings& settings, const Atoms<Real>& atoms, const Targets* targets);

  const Motion<Real>& motion() const { return motion_; }

  /// Copies out the forces that a step would use.
  void keep_forces(const Exec& exec, Clock clock, int mesh_weight, Row<double>* forces) const;

  /// Puts the extra points in place, and hands all positions to the forces of the present step.
  void publish(const Exec& exec, Clock clock) const;

  /// Tallies the momentum and the kinetic energy of the velocities as they stand.
  void measure_velocities(const Exec& exec, const Control* control) const;

  /// `sums` holds the tally of `measure_velocities`, on the device.
  void remove_momentum(const Exec& exec, const double* sums) const;

 private:
  Owner owner_;
  Motion<Real> motion_{};
};

}  // namespace lilliput::md
