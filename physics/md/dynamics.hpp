#pragma once

#include <memory>
#include <vector>

#include "physics/md/replica_exchange.hpp"
#include "physics/md/report.hpp"
#include "physics/md/saved_state.hpp"
#include "physics/md/settings.hpp"
#include "physics/md/system.hpp"

namespace lilliput::md {

/// All that decides the rest of a run, besides its system and settings.
struct SavedDynamics {
  long steps_done = 0;
  double target_temperature = 0;
  std::vector<double> barostat;
  SavedState engine;
};

/// A run that its caller takes forward piece by piece. How it is cut up, and whether it is saved
/// and restored on the way, changes no bit of it. The system and the sink must outlive it.
class Dynamics {
 public:
  Dynamics(const System& system, const State& start, const DynamicsSettings& settings,
           DynamicsSink& sink);
  Dynamics(const Dynamics&) = delete;
  Dynamics& operator=(const Dynamics&) = delete;
  ~Dynamics();

  /// Gives the device the next batch of steps, which ends at `limit` or before, and returns at
  /// once: meanwhile, other runs may queue theirs. From step 0, first reports the start of a new
  /// run.
  void queue_batch(long limit);
  /// Waits for that batch, and hands over its output.
  void finish_batch();
  long steps_done() const;
  /// Gives the sink the present state.
  void hand_over_restart();
  DynamicsOutcome outcome() const;

  /// Costs one evaluation of the forces.
  ReplicaState measure();
  /// Moves to another target, and scales the velocities to suit it.
  void change_temperature(double target);

  SavedDynamics save();
  void restore(const SavedDynamics& saved);

 private:
  class Run;
  std::unique_ptr<Run> run_;
};

/// Integrates by leapfrog from `start`. The final state goes to the sink's `restart`. A run that
/// blows up throws RunError, naming the step and atoms, and gives the sink nothing from after that.
DynamicsOutcome run_dynamics(const System& system, const State& start,
                             const DynamicsSettings& settings, DynamicsSink& sink);

}  // namespace lilliput::md
