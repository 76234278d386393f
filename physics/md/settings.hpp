#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/group.hpp"

// How a system is simulated. The comments name the mdin keywords; the defaults are Amber's.

namespace lilliput::md {

enum class Precision { mixed, full };

/// How the direct-space Coulomb force is computed. `automatic` takes the fastest way that is as
/// accurate as erfc and exp in single precision, which the polynomial is not.
enum class DirectSpace { automatic, polynomial, table };

struct ForceSettings {
  double cutoff = 8;                   ///< cut
  std::optional<double> switch_start;  ///< fswitch
  bool dispersion_correction = true;   ///< vdwmeth
  bool remove_net_force = true;        ///< netfrc

  // What is left unset here follows from the cutoff and the box, as in Amber.
  std::optional<double> direct_sum_tolerance;  ///< dsum_tol
  std::optional<double> ewald_coefficient;     ///< ew_coeff
  std::optional<int> spline_order;             ///< order, 4 to 8
  std::optional<std::array<int, 3>> grid;      ///< nfft1, nfft2, nfft3

  Precision precision = Precision::mixed;
  DirectSpace direct_space = DirectSpace::automatic;
  Group ranks;  ///< that share this system, and make the same calls in step
};

enum class Thermostat { none, berendsen, langevin, bussi };
enum class Barostat { none, berendsen, monte_carlo };
enum class Scaling { isotropic, anisotropic, semi_isotropic };  ///< ntp = 1, 2, 3

struct TemperatureControl {
  Thermostat thermostat = Thermostat::none;  ///< ntt
  double target = 300;                       ///< temp0, K
  double coupling_time = 1;                  ///< tautp, ps
  double collision_rate = 0;                 ///< gamma_ln, 1/ps
};

struct PressureControl {
  Barostat barostat = Barostat::none;
  Scaling scaling = Scaling::isotropic;
  double target = 1;              ///< pres0, bar
  double compressibility = 44.6;  ///< comp, 1e-6/bar
  double coupling_time = 1;       ///< taup, ps
  long trial_interval = 100;      ///< mcbarint
  int normal_axis = 2;            ///< csurften - 1
  double surface_tension = 0;     ///< gamma_ten, dyn/cm
  int interface_count = 2;        ///< ninterface
};

/// One &wt line.
struct Ramp {
  enum class Quantity { target_temperature, coupling_time, restraint_weight };  // TEMP0 TAUTP REST
  Quantity quantity = Quantity::target_temperature;
  long first_step = 0;
  long last_step = 0;  ///< 0: `first_value` holds to the end
  double first_value = 0;
  double last_value = 0;
  long increment = 0;      ///< iinc
  bool geometric = false;  ///< imult
};

/// Steps between the calls to a sink; 0 is never.
struct OutputIntervals {
  long energies = 50;    ///< ntpr; the first and last steps are reported too
  long energy_file = 0;  ///< ntwe: further steps to report
  long positions = 0;    ///< ntwx
  long velocities = 0;   ///< ntwv
  long forces = 0;       ///< ntwf
  long restart = 0;      ///< |ntwr|; the last step gives one too
  long restraints = 0;   ///< DUMPFREQ
  long averages = 0;     ///< ene_avg_sampling; 0 leaves the choice to the schedule
};

inline bool is_due(long step, long interval) { return interval > 0 && step % interval == 0; }

struct DynamicsSettings {
  ForceSettings forces;
  long steps = 1;             ///< nstlim
  double time_step = 0.001;   ///< dt, ps
  bool continuation = false;  ///< irest. Without it step 0 is reported, and `State::time` is t.
  double initial_temperature = 0;      ///< tempi: used if the state has no velocities
  double constraint_tolerance = 1e-5;  ///< tol
  long momentum_interval = 1000;       ///< nscm
  int mesh_interval = 1;               ///< nrespa
  std::uint64_t seed = 71277;          ///< ig, already drawn if it was -1
  TemperatureControl temperature;
  PressureControl pressure;
  std::vector<Ramp> ramps;
  OutputIntervals output;
};

/// Steps between removals of the total momentum. Langevin's collisions do not conserve it.
inline long momentum_interval(const DynamicsSettings& settings) {
  return settings.temperature.thermostat == Thermostat::langevin ? 0 : settings.momentum_interval;
}

struct MinimisationSettings {
  ForceSettings forces;
  long max_cycles = 1;               ///< maxcyc
  double first_step = 0.01;          ///< dx0
  double gradient_tolerance = 1e-4;  ///< drms
  long steepest_cycles = 10;         ///< ncyc: those before L-BFGS takes over
  OutputIntervals output;            ///< of which energies, positions, forces and restart count
};

}  // namespace lilliput::md
