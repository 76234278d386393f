#pragma once

#include <array>
#include <cstddef>
#include <numeric>
#include <vector>

#include "physics/md/system.hpp"

// What a run tells its caller.

namespace lilliput::md {

enum class Term {
  bond,
  angle,
  dihedral,
  urey_bradley,
  improper,
  cmap,
  one_four_lennard_jones,
  one_four_coulomb,
  lennard_jones,  ///< with the dispersion correction
  coulomb,
  position_restraint,
  distance_restraint,
  angle_restraint,
  torsion_restraint,
};
inline constexpr int term_count = static_cast<int>(Term::torsion_restraint) + 1;

struct Energies {
  std::array<double, term_count> terms{};

  double& operator[](Term term) { return terms[static_cast<std::size_t>(term)]; }
  double operator[](Term term) const { return terms[static_cast<std::size_t>(term)]; }
  [[nodiscard]] double total() const { return std::accumulate(terms.begin(), terms.end(), 0.0); }
};

/// One block of mdout: the time is from after the step, all else from before it.
struct StepReport {
  long step = 0;
  double time = 0;
  Energies potential;
  double kinetic = 0;
  double temperature = 0;
  Box box;
  double volume = 0;
  double density = 0;  ///< g/cm^3

  // By axis, and zero unless the Berendsen barostat runs. EKCMT and VIRIAL are the sums of the
  // first two, PRESS is the mean of the third.
  Point molecular_kinetic{};
  Point virial{};
  Point pressure{};
  double surface_tension = 0;  ///< dyn/cm, of each interface
};

/// The parts that are not due at this step are empty.
struct Frame {
  long step = 0;
  double time = 0;
  Box box;
  std::vector<Point> positions, velocities;
  std::vector<Point> forces;  ///< from before the step, without constraint forces
};

/// Receives a run's output, on the thread that called the run. The device idles meanwhile, so a
/// sink should hand large writes to another thread.
class DynamicsSink {
 public:
  virtual ~DynamicsSink() = default;

  /// At step 0 of a new run, the first and last steps, and each `energies` or `energy_file` step.
  virtual void energies(const StepReport& report) = 0;
  /// At each step that counts towards the averages.
  virtual void sample(const StepReport& /*report*/) {}
  virtual void frame(Frame&& /*frame*/) {}
  virtual void restart(long /*step*/, State&& /*state*/) {}
  /// The value of each geometric restraint, in angstrom or radians.
  virtual void restraint_values(long /*step*/, const std::vector<double>& /*values*/) {}
};

struct DynamicsOutcome {
  long steps_done = 0;
  long searches = 0;
  long volume_trials = 0;
  long volume_trials_accepted = 0;
};

struct MinimisationReport {
  long cycle = 0;
  Energies potential;
  double rms_gradient = 0;
  double max_gradient = 0;
  int max_gradient_atom = 0;
};

class MinimisationSink {
 public:
  virtual ~MinimisationSink() = default;

  /// At the first cycle and each `energies`th. All three get the best point so far.
  virtual void energies(const MinimisationReport& report) = 0;
  virtual void frame(Frame&& /*frame*/) {}
  virtual void restart(long /*cycle*/, State&& /*state*/) {}
  virtual bool keep_going(long /*cycles_done*/) { return true; }
};

}  // namespace lilliput::md
