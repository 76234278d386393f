#include "io/amber/mdout.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ctime>
#include <numeric>

#include "core/log.hpp"
#include "core/runtime.hpp"
#include "io/amber/text.hpp"
#include "physics/md/units.hpp"

namespace lilliput::io::amber {
namespace {

std::string banner(const Request& request, const std::string& back_end) {
  const std::time_t seconds = std::time(nullptr);
  std::tm now{};
  localtime_r(&seconds, &now);
  // cpptraj knows an mdout by a rule followed by a line that starts with "Amber".
  std::string text = fmt::format(
      "\n{0:10}{0:-<55}\n{0:10}Amber-compatible output of Lilliput {1}\n{0:10}{0:-<55}\n\n"
      "| Run on {2:%m/%d/%Y at %H:%M:%S}\n| {3}\n\nFile Assignments:\n",
      "", lilliput_version(), now, back_end);
  for (const auto& [role, path] : {std::pair{"MDIN", request.mdin},
                                   {"MDOUT", request.mdout},
                                   {"INPCRD", request.inpcrd},
                                   {"PARM", request.prmtop},
                                   {"RESTRT", request.restrt},
                                   {"REFC", request.refc},
                                   {"MDVEL", request.mdvel},
                                   {"MDFRC", request.mdfrc},
                                   {"MDEN", request.mden},
                                   {"MDCRD", request.mdcrd},
                                   {"MDINFO", request.mdinfo}}) {
    text += fmt::format("|{:>7}: {}\n", role, path);
  }
  return text;
}

std::string echo_of(const Mdin& mdin) {
  std::string text = "\n\n Here is the input file:\n\n" + prefix_lines("", mdin.text);
  std::replace(text.begin(), text.end(), '\0', ' ');  // or grep would take mdout for binary
  for (const std::string& warning : mdin.warnings)
    text += fmt::format("\n| Warning: {}\n", warning);
  return text;
}

/// Writes `name    =   value` in rows of four, under titles.
class ControlData {
 public:
  explicit ControlData(const Namelist& cntrl) : cntrl_(cntrl) {}

  ControlData& title(const char* text) {
    text_ += fmt::format("\n\n{}:", text);
    return new_row();
  }
  ControlData& new_row() {
    column_ = 0;
    return *this;
  }
  ControlData& whole(const char* name, std::int64_t value) {
    return add(name, fmt::format("{:8}", value));
  }
  ControlData& real(const char* name, double value) {
    return add(name, fmt::format("{:10.5f}", value));
  }
  ControlData& given(const char* name, std::int64_t fallback) {
    return whole(name, cntrl_.integer(name, fallback));
  }
  [[nodiscard]] std::string text() const { return text_ + "\n"; }

 private:
  ControlData& add(const char* name, const std::string& value) {
    text_ += fmt::format("{}{:<8}={}", column_++ % 4 == 0 ? "\n     " : ", ", name, value);
    return *this;
  }

  const Namelist& cntrl_;
  std::string text_;
  int column_ = 0;
};

void add_dynamics(const Job& job, ControlData& data) {
  const md::DynamicsSettings& run = job.mdin.dynamics;
  data.title("Molecular dynamics").given("nstlim", 1).whole("nscm", run.momentum_interval);
  data.whole("nrespa", run.mesh_interval).new_row();
  data.real("t", job.mdin.start_time).real("dt", run.time_step);
  data.title("Temperature regulation").given("ntt", 0);
  data.whole("ig", static_cast<std::int64_t>(run.seed)).new_row();
  data.real("temp0", run.temperature.target).real("tempi", run.initial_temperature);
  data.real("tautp", run.temperature.coupling_time)
      .real("gamma_ln", run.temperature.collision_rate);
  if (run.pressure.barostat == md::Barostat::none) return;
  data.title("Pressure regulation").given("ntp", 0).given("barostat", 1);
  data.whole("mcbarint", run.pressure.trial_interval).given("csurften", 0);
  data.real("pres0", run.pressure.target).real("comp", run.pressure.compressibility);
  data.real("taup", run.pressure.coupling_time).real("gamma_ten", run.pressure.surface_tension);
}

std::string control_data(const Job& job) {
  const Mdin& mdin = job.mdin;
  const md::OutputIntervals& every = mdin.intervals();
  ControlData data(mdin.cntrl);
  data.title("General flags").given("imin", 0).given("nmropt", 0);
  data.title("Nature and format of input").given("ntx", 1).given("irest", 0);
  data.title("Nature and format of output").given("ntxo", 2).whole("ntpr", every.energies);
  data.given("ntave", 0).given("ntwr", mdin.dynamics.steps);
  data.given("iwrap", 0).given("ntwx", 0).given("ntwv", 0).given("ntwe", 0);
  data.given("ioutfm", 1).given("ntwprt", 0).given("ntwf", 0);
  data.title("Potential function").given("ntf", 1).whole("ntb", block_layout(job).volume ? 2 : 1);
  data.new_row().real("cut", mdin.forces().cutoff);
  data.real("fswitch", mdin.forces().switch_start.value_or(-1));
  data.title("Frozen or restrained atoms").given("ntr", 0);
  data.real("restraint_wt", mdin.position_restraints.weight);
  if (mdin.minimise) {
    const md::MinimisationSettings& run = mdin.minimisation;
    data.title("Energy minimization").whole("maxcyc", run.max_cycles);
    data.whole("ncyc", run.steepest_cycles).given("ntmin", 1).new_row();
    data.real("dx0", run.first_step).real("drms", run.gradient_tolerance);
  } else {
    add_dynamics(job, data);
  }
  data.title("SHAKE").given("ntc", 1).real("tol", mdin.dynamics.constraint_tolerance);
  data.title("Ewald parameters").whole("vdwmeth", mdin.forces().dispersion_correction ? 1 : 0);
  data.whole("netfrc", mdin.forces().remove_net_force ? 1 : 0);
  return job.topology.title + data.text();
}

std::string ewald_lines(const Job& job) {
  const auto [a, b, c] = job.start.box.lengths;
  const auto [alpha, beta, gamma] = job.start.box.angles;
  const auto [nfft1, nfft2, nfft3] = job.plan.grid;
  return fmt::format(
      "     Box X = {:8.3f}   Box Y = {:8.3f}   Box Z = {:8.3f}\n"
      "     Alpha = {:8.3f}   Beta  = {:8.3f}   Gamma = {:8.3f}\n"
      "     NFFT1 = {:4}       NFFT2 = {:4}       NFFT3 = {:4}\n"
      "     Ewald Coefficient = {:8.5f}\n     Interpolation order = {:4}\n",
      a, b, c, alpha, beta, gamma, nfft1, nfft2, nfft3, job.plan.ewald_coefficient,
      job.plan.spline_order);
}

std::int64_t trajectory_bytes(const Job& job) {
  double bytes = 0;
  for (const TrajectoryLayout& layout : trajectories_of(job)) {
    const std::size_t numbers = 3 * layout.atoms * layout.contents.size();
    const long frames = job.mdin.last_step() / layout.interval;
    bytes += static_cast<double>(frames) * static_cast<double>(numbers) * (layout.netcdf ? 4 : 8.1);
  }
  return static_cast<std::int64_t>(std::min(bytes, 1e18));
}

std::string describe_run(const Mdin& mdin) {
  if (mdin.minimise)
    return fmt::format("at most {} cycles of minimisation", mdin.minimisation.max_cycles);
  const md::DynamicsSettings& run = mdin.dynamics;
  return fmt::format("{} steps of {:g} fs, {:g} ps in all; seed ig = {}", run.steps,
                     1000 * run.time_step, static_cast<double>(run.steps) * run.time_step,
                     run.seed);
}

}  // namespace

BlockLayout block_layout(const Job& job) {
  const md::System& system = job.topology.system;
  BlockLayout layout;
  layout.charmm = !system.urey_bradleys.empty() || !system.impropers.empty();
  layout.cmap = !system.cmaps.empty();
  layout.position_restraints = !system.position_restraints.empty();
  layout.geometric_restraints = !system.geometric_restraints.empty();
  layout.volume = job.mdin.dynamics.pressure.barostat != md::Barostat::none;
  layout.surface_tension = job.mdin.dynamics.pressure.barostat == md::Barostat::berendsen &&
                           job.mdin.cntrl.integer("csurften", 0) > 0;
  return layout;
}

std::string describe_plan(const Job& job) {
  const md::System& system = job.topology.system;
  const md::Plan& plan = job.plan;
  return fmt::format(
      "system      {} atoms in {} residues, net charge {:.2f}, {} constraints\n"
      "restraints  {} on positions, {} on distances and angles\n"
      "box         {:.2f} angstrom, {:.1f} degrees\n"
      "forces      cutoff {:g} angstrom, mesh {} of order {}, {} precision\n"
      "run         {}\n"
      "needs       {} of memory, {} of disk for trajectories",
      system.atom_count(), job.topology.labels.residue_count(),
      std::round(100 * plan.net_charge / md::elementary_charge) / 100 + 0.0,
      system.constraints.size(), system.position_restraints.size(),
      system.geometric_restraints.size(), fmt::join(job.start.box.lengths, " x "),
      fmt::join(job.start.box.angles, ", "), job.mdin.forces().cutoff, fmt::join(plan.grid, " x "),
      plan.spline_order, job.request.precision == md::Precision::mixed ? "mixed" : "double",
      describe_run(job.mdin), format_bytes(static_cast<std::int64_t>(plan.device_bytes)),
      format_bytes(trajectory_bytes(job)));
}

std::string mdout_section(int number, const char* title) {
  return fmt::format("\n{0:-<80}\n   {1}.  {2}\n{0:-<80}\n\n", "", number, title);
}

std::string mdout_heading(const Job& job, const std::string& back_end) {
  const Labels& labels = job.topology.labels;
  std::string text = banner(job.request, back_end) + echo_of(job.mdin);
  text += mdout_section(1, "RESOURCE   USE: ");
  text += fmt::format(" NATOM  = {:7} NTYPES = {:7} NRES   = {:7}\n\n", labels.atom_count(),
                      job.topology.system.lennard_jones.type_count, labels.residue_count());
  text += prefix_lines("| ", describe_plan(job));
  text += mdout_section(2, "CONTROL  DATA  FOR  THE  RUN") + control_data(job) + ewald_lines(job);
  text += mdout_section(3, "ATOMIC COORDINATES AND VELOCITIES");
  text += fmt::format(" begin time read from input coords = {:9.3f} ps\n", job.start.time);
  text += mdout_section(4, "RESULTS");
  if (!job.mdin.minimise) {
    text += fmt::format("|  TOTAL # of degrees of freedom (RNDF) = {:7}.\n",
                        md::degrees_of_freedom(job.topology.system, job.mdin.dynamics));
  }
  return text;
}

double Pace::ns_per_day() const {
  constexpr double seconds_per_day = 86400;
  return static_cast<double>(steps) * time_step / 1000 * seconds_per_day / seconds;
}

std::string pace_lines(const Pace& pace) {
  if (pace.steps == 0) return {};
  const auto steps = static_cast<double>(pace.steps);
  return fmt::format(
      "| Average timings for all steps:\n"
      "|     Elapsed(s) = {:10.2f} Per Step(ms) = {:10.3f}\n"
      "|         ns/day = {:10.2f}   seconds/ns = {:10.2f}\n",
      pace.seconds, 1000 * pace.seconds / steps, pace.ns_per_day(),
      1000 * pace.seconds / (steps * pace.time_step));
}

std::string progress_lines(long done, long total, const Pace& pace) {
  std::string text = fmt::format(
      "| Current Timing Info\n| -------------------\n"
      "| Total steps : {:9} | Completed : {:9} | Remaining : {:9}\n|\n{}",
      total, done, total - done, pace_lines(pace));
  if (pace.steps > 0) {
    const double left =
        pace.seconds * static_cast<double>(total - done) / static_cast<double>(pace.steps);
    text += fmt::format("|\n| Estimated time remaining: {}\n", format_duration(left));
  }
  return text;
}

}  // namespace lilliput::io::amber
