#include "io/amber/mdin.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <random>

#include "core/error.hpp"
#include "io/amber/keywords.hpp"
#include "io/amber/mdin_extras.hpp"
#include "io/amber/text.hpp"

namespace lilliput::io::amber {
namespace {

/// The one namelist of this name; an empty one if there is none.
Namelist only_namelist(const NamelistFile& parsed, const std::string& name) {
  Namelist found{name, {}, {}};
  for (const Namelist& each : parsed.namelists) {
    if (each.name != name) continue;
    if (!found.place.empty()) {
      throw InputError{each.place, fmt::format("this is a second &{}", name),
                       "merge the two; Amber would read only the first"};
    }
    found = each;
  }
  return found;
}

void check_namelists(const NamelistFile& parsed) {
  for (const Namelist& each : parsed.namelists) {
    if (each.name == "cntrl" || each.name == "ewald" || each.name == "wt" || each.name == "rst") {
      check_keywords(each);
    } else {
      throw InputError{each.place, fmt::format("the namelist &{} is not supported", each.name),
                       "keep to &cntrl, &ewald, &wt and &rst"};
    }
  }
}

void read_mesh(const Namelist& ewald, md::ForceSettings& forces) {
  if (ewald.has("dsum_tol")) forces.direct_sum_tolerance = ewald.real("dsum_tol", 0, {1e-14, 1e-2});
  if (const double beta = ewald.real("ew_coeff", 0, {0, 10}); beta > 0) {
    forces.ewald_coefficient = beta;
  }
  if (ewald.has("order")) forces.spline_order = ewald.choice("order", 4, {4, 5, 6, 7, 8});
  const auto points = [&](const char* key) {
    return static_cast<int>(ewald.integer(key, 0, {0, 4096}));
  };
  const std::array<int, 3> grid{points("nfft1"), points("nfft2"), points("nfft3")};
  if (grid == std::array<int, 3>{}) return;
  if (*std::min_element(grid.begin(), grid.end()) < 8) {
    ewald.refuse("nfft1", "nfft1, nfft2 and nfft3 must each be at least 8",
                 "give all three, or none to have the grid chosen");
  }
  forces.grid = grid;
}

md::ForceSettings read_forces(const Namelist& cntrl, const Namelist& ewald, const Mdin& mdin) {
  md::ForceSettings forces;
  if (cntrl.real("cut", 0) != 0) forces.cutoff = cntrl.real("cut", 0, {2});
  forces.dispersion_correction = ewald.flag("vdwmeth", true);
  if (const double start = cntrl.real("fswitch", -1); start > 0) {
    if (start >= forces.cutoff) {
      cntrl.refuse("fswitch", fmt::format("fswitch = {} is not below cut", start), "lower fswitch");
    }
    forces.switch_start = start;
    forces.dispersion_correction = false;  // as in Amber, whatever vdwmeth says
  }
  forces.remove_net_force =
      ewald.flag("netfrc", !mdin.minimise && !mdin.position_restraints.wanted);
  read_mesh(ewald, forces);
  return forces;
}

TopologyOptions read_topology_options(const Namelist& cntrl) {
  TopologyOptions options;
  options.constrain_hydrogens = cntrl.choice("ntc", 1, {1, 2}) == 2;
  options.hydrogen_bond_energies = cntrl.choice("ntf", 1, {1, 2}) == 1;
  if (!options.constrain_hydrogens && !options.hydrogen_bond_energies) {
    cntrl.refuse("ntf", "with ntf = 2 and ntc = 1, nothing holds the hydrogens to their molecules",
                 "set ntc = 2, or ntf = 1");
  }
  if (const int model = cntrl.choice("lj1264", -1, {-1, 0, 1}); model >= 0) {
    options.ion_induced_dipoles = model == 1;
  }
  return options;
}

PositionRestraintInput read_position_restraints(const Namelist& cntrl) {
  PositionRestraintInput input;
  input.wanted = cntrl.flag("ntr");
  input.mask = cntrl.text("restraintmask");
  input.weight = cntrl.real("restraint_wt", 0, not_negative);
  return input;
}

md::OutputIntervals read_output(const Namelist& cntrl, OutputForms& forms) {
  forms.netcdf_restart = cntrl.choice("ntxo", 2, {1, 2}) == 2;
  forms.netcdf_trajectory = cntrl.flag("ioutfm", true);
  forms.wrap = cntrl.flag("iwrap");
  forms.trajectory_atoms = static_cast<std::size_t>(cntrl.integer("ntwprt", 0, not_negative));
  forms.running_averages = cntrl.integer("ntave", 0, not_negative);
  forms.numbered_restarts = cntrl.integer("ntwr", 0) < 0;

  md::OutputIntervals every;
  every.energies = cntrl.integer("ntpr", every.energies, not_negative);
  every.energy_file = cntrl.integer("ntwe", 0, not_negative);
  every.positions = cntrl.integer("ntwx", 0, not_negative);
  every.restart = std::abs(cntrl.integer("ntwr", 0));
  every.averages = std::max<long>(cntrl.integer("ene_avg_sampling", -1, {-1}), 0);
  if (forms.running_averages > 0) every.averages = 1;

  const auto own_or_with_positions = [&](const char* key, bool& with_positions) {
    const long interval = cntrl.integer(key, 0, {-1});
    with_positions = interval < 0;
    if (with_positions && (!forms.netcdf_trajectory || every.positions == 0)) {
      cntrl.refuse(key, fmt::format("{} = -1 needs a NetCDF mdcrd to write to", key),
                   "set ioutfm = 1 and ntwx");
    }
    return with_positions ? every.positions : interval;
  };
  every.velocities = own_or_with_positions("ntwv", forms.velocities_with_positions);
  every.forces = own_or_with_positions("ntwf", forms.forces_with_positions);
  return every;
}

md::TemperatureControl read_temperature_control(const Namelist& cntrl) {
  md::TemperatureControl control;
  const int ntt = cntrl.choice("ntt", 0, {0, 1, 3, 11});
  if (ntt == 1) control.thermostat = md::Thermostat::berendsen;
  if (ntt == 3) control.thermostat = md::Thermostat::langevin;
  if (ntt == 11) control.thermostat = md::Thermostat::bussi;
  control.target = cntrl.real("temp0", control.target, not_negative);
  control.coupling_time = cntrl.real("tautp", 1, ntt == 1 || ntt == 11 ? positive : Range{});
  control.collision_rate = cntrl.real("gamma_ln", 0, not_negative);
  if (control.collision_rate > 0 && ntt != 3) {
    cntrl.refuse("gamma_ln", fmt::format("gamma_ln is set, but ntt = {} has no friction", ntt),
                 "set ntt = 3, or remove gamma_ln");
  }
  return control;
}

md::PressureControl read_pressure_control(const Namelist& cntrl) {
  md::PressureControl control;
  const int ntp = cntrl.choice("ntp", 0, {0, 1, 2, 3});
  const int normal = cntrl.choice("csurften", 0, {0, 1, 2, 3});
  if (const auto ntb = cntrl.integer("ntb", ntp > 0 ? 2 : 1); (ntb == 2) != (ntp > 0)) {
    cntrl.refuse("ntb", fmt::format("ntb = {} is at odds with ntp = {}", ntb, ntp),
                 "set ntb = 1 and ntp = 0 for constant volume, or ntb = 2 and ntp = 1");
  }
  if (ntp == 0) return control;
  if ((ntp == 3 && normal == 0) || (ntp == 1 && normal != 0)) {
    cntrl.refuse("ntp", fmt::format("ntp = {} is at odds with csurften = {}", ntp, normal),
                 "for a membrane in the xy plane, set ntp = 3 and csurften = 3");
  }
  const bool berendsen = cntrl.choice("barostat", 1, {1, 2}) == 1;
  control.barostat = berendsen ? md::Barostat::berendsen : md::Barostat::monte_carlo;
  if (ntp == 2) control.scaling = md::Scaling::anisotropic;
  if (ntp == 3) control.scaling = md::Scaling::semi_isotropic;
  control.target = cntrl.real("pres0", control.target);
  control.compressibility = cntrl.real("comp", control.compressibility, not_negative);
  control.coupling_time = cntrl.real("taup", 1, berendsen ? positive : Range{});
  control.trial_interval = cntrl.integer("mcbarint", 100, berendsen ? Range{} : positive);
  if (normal != 0) {
    control.normal_axis = normal - 1;
    control.surface_tension = cntrl.real("gamma_ten", 0);
    control.interface_count = static_cast<int>(cntrl.integer("ninterface", 2, {1, 1000}));
  }
  return control;
}

std::uint64_t read_seed(const Namelist& cntrl) {
  const std::int64_t seed = cntrl.integer("ig", -1, {-1});
  if (seed >= 0) return static_cast<std::uint64_t>(seed);
  std::random_device entropy;
  return std::uniform_int_distribution<std::uint64_t>(1, 999'999'999)(entropy);
}

/// Amber's CPU codes cap each velocity at vlimit, and its GPU code does not; nor does Lilliput,
/// which stops a run that blows up. From 10 up (13 sigma for hydrogen at 300 K) no other run meets
/// the cap.
void check_velocity_limit(const Namelist& cntrl) {
  const double limit = cntrl.real("vlimit", 0);
  if (limit > 0 && limit < 10) {
    cntrl.refuse("vlimit", fmt::format("vlimit = {} asks to cap thermal velocities", limit),
                 "remove vlimit; minimise first if the system starts with clashes");
  }
}

void read_dynamics(const Namelist& cntrl, Mdin& mdin) {
  md::DynamicsSettings& settings = mdin.dynamics;
  settings.steps = cntrl.integer("nstlim", 1, not_negative);
  if (const long exchanges = cntrl.integer("numexchg", 0, {0, 1e9}); exchanges > 0) {
    mdin.exchange_interval = cntrl.integer("nstlim", 1, {1, 1e9});
    settings.steps = exchanges * mdin.exchange_interval;
  }
  settings.time_step = cntrl.real("dt", settings.time_step, {0, 0.05, true});
  settings.continuation = cntrl.flag("irest");
  settings.initial_temperature = cntrl.real("tempi", 0, not_negative);
  settings.momentum_interval = cntrl.integer("nscm", settings.momentum_interval, not_negative);
  if (mdin.position_restraints.wanted) settings.momentum_interval = 0;  // as in Amber
  settings.mesh_interval = static_cast<int>(cntrl.integer("nrespa", 1, {1, 16}));
  settings.seed = read_seed(cntrl);
  settings.temperature = read_temperature_control(cntrl);
  settings.pressure = read_pressure_control(cntrl);
  if (settings.mesh_interval > 1 && settings.pressure.barostat == md::Barostat::berendsen) {
    cntrl.refuse("nrespa", "Berendsen's barostat needs the whole virial on every step",
                 "set nrespa = 1, or barostat = 2");
  }
  check_velocity_limit(cntrl);

  mdin.read_velocities = cntrl.choice("ntx", 1, {1, 2, 4, 5, 6, 7}) >= 4;
  if (settings.continuation && !mdin.read_velocities) {
    cntrl.refuse("irest", "irest = 1 continues a run, but ntx reads no velocities",
                 "set ntx = 5 to continue, or irest = 0 to start anew");
  }
}

void read_minimisation(const Namelist& cntrl, md::MinimisationSettings& settings) {
  settings.max_cycles = std::max<long>(cntrl.integer("maxcyc", 1, not_negative), 1);
  const int method = cntrl.choice("ntmin", 1, {0, 1, 2});
  if (method == 0) settings.steepest_cycles = 4;
  if (method == 1) settings.steepest_cycles = cntrl.integer("ncyc", 10, not_negative);
  if (method == 2) settings.steepest_cycles = settings.max_cycles;
  settings.first_step = cntrl.real("dx0", settings.first_step, positive);
  settings.gradient_tolerance = cntrl.real("drms", settings.gradient_tolerance, not_negative);
  settings.output.velocities = 0;
  settings.output.energy_file = 0;
}

}  // namespace

Mdin parse_mdin(std::string_view text, const std::string& file) {
  const NamelistFile parsed = parse_namelists(text, file);
  Mdin mdin;
  mdin.text = without_byte_order_mark(text);
  mdin.cntrl = only_namelist(parsed, "cntrl");
  const Namelist& cntrl = mdin.cntrl;
  if (cntrl.place.empty()) {
    throw InputError{file, "there is no &cntrl namelist",
                     "give -i a plain text file (ASCII or UTF-8) with a line that starts &cntrl"};
  }
  check_keywords(cntrl);  // first, so that a method is refused by its switch, not by its namelist
  check_namelists(parsed);
  if (cntrl.integer("ntb", 1, {0, 2}) == 0) {
    cntrl.refuse("ntb", "ntb = 0 asks for no periodic box, which is not supported",
                 "solvate the system, and set ntb = 1");
  }

  mdin.minimise = cntrl.flag("imin");
  mdin.start_time = cntrl.real("t", 0);
  mdin.topology = read_topology_options(cntrl);
  mdin.position_restraints = read_position_restraints(cntrl);
  mdin.dynamics.forces = mdin.minimisation.forces =
      read_forces(cntrl, only_namelist(parsed, "ewald"), mdin);
  mdin.dynamics.output = mdin.minimisation.output = read_output(cntrl, mdin.forms);
  mdin.dynamics.constraint_tolerance = cntrl.real("tol", 1e-5, {0, 0.1, true});
  if (mdin.minimise) {
    read_minimisation(cntrl, mdin.minimisation);
    mdin.forms.velocities_with_positions = false;
  } else {
    read_dynamics(cntrl, mdin);
  }
  read_extras(parsed, mdin);
  return mdin;
}

}  // namespace lilliput::io::amber
