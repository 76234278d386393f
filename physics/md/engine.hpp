// A system on the device, as the drivers see it: free of Kokkos and of the precision.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "physics/md/device/control.hpp"
#include "physics/md/report.hpp"
#include "physics/md/saved_state.hpp"
#include "physics/md/settings.hpp"
#include "physics/md/system.hpp"
#include "physics/md/vectors.hpp"

namespace lilliput::md {

/// What one step does besides moving the atoms.
struct StepOrder {
  bool measure = false;      ///< gives a Measurement
  bool keep_forces = false;  ///< for `Engine::forces`
  int mesh_weight = 1;       ///< multiplies the reciprocal forces; 0 skips them
  Targets targets;
};

/// All from before the step's move.
struct Measurement {
  Energies potential;
  double kinetic = 0;  ///< of the mean of the half-step velocities, as Amber prints it
  Box box;
  /// As in StepReport. Steps give them with the Berendsen barostat only; `evaluate` always does.
  Point molecular_kinetic{}, virial{};
};

/// The parts of a step that a benchmark times.
enum class Phase { pairs, spread, solve, gather, update };

/// The ranks of one system must all make the same calls.
class Engine {
 public:
  /// The most steps that `queue_steps` takes at once.
  static constexpr int batch_limit = 250;

  virtual ~Engine() = default;

  /// Gives the device a step for each order, the first of them step number `first_step`. How a run
  /// is cut into batches changes no bit of it. The next call must be `await_steps`.
  virtual void queue_steps(std::int64_t first_step, const std::vector<StepOrder>& orders) = 0;
  /// Gives the measurements asked for. Throws RunError if the atoms could not be moved.
  virtual std::vector<Measurement> await_steps() = 0;

  /// Computes and keeps the forces, and moves nothing. `kinetic` is that of the stored velocities.
  virtual Measurement evaluate(const Targets& targets) = 0;

  /// The same at other positions, whose extra points it puts where they belong.
  virtual Measurement evaluate_at(Vectors& positions, Vectors& forces) = 0;

  /// The potential energy alone, which costs less.
  virtual double potential_energy(const Targets& targets) = 0;

  virtual void set_velocities(std::vector<Point> velocities) = 0;

  virtual std::vector<Point> positions() = 0;
  virtual std::vector<Point> velocities() = 0;
  virtual std::vector<Point> forces() = 0;
  /// From the latest forces, so from before the latest step's move.
  virtual std::vector<double> restraint_values() = 0;
  virtual Box box() = 0;
  virtual long searches() = 0;

  virtual void remove_momentum() = 0;

  /// Scales the box and the molecules' centres, axis by axis.
  virtual void scale_box(const Point& factors) = 0;
  /// Takes back the latest `scale_box`, bit for bit.
  virtual void undo_scale_box() = 0;

  /// Lays out the cells and the mesh anew if the box has changed much, and throws RunError if it
  /// has become too small for the cutoff. Call it at fixed steps, a batch or less apart.
  virtual void follow_box() = 0;

  /// Brings the atoms' order in memory up to date with their order in space, for speed. That
  /// changes how later steps round, so call it at fixed steps.
  virtual void reorder() = 0;

  /// Runs one phase over and over after an `evaluate`, and waits. It spoils the state.
  virtual void repeat(Phase phase, int times) = 0;

  /// All that decides the later bits. An engine made from the same system, start and settings takes
  /// it up. Given only the positions, velocities and edges, it goes on with other rounding.
  virtual SavedState save() = 0;
  virtual void restore(const SavedState& saved) = 0;
};

/// Starts the back end. Missing velocities are zero.
std::unique_ptr<Engine> make_engine(const System& system, const State& state,
                                    const DynamicsSettings& settings);

/// The `RandomStream::purpose` of each use of a run's seed.
enum Purpose : std::uint32_t { initial_velocities, collisions, rescaling, volume_moves, exchanges };

}  // namespace lilliput::md
