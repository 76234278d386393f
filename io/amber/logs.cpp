#include "io/amber/logs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/log.hpp"
#include "core/stop_request.hpp"

namespace lilliput::io::amber {

using md::is_due;

bool Throttle::allows() {
  constexpr double seconds_apart = 10;
  if (clock_.seconds() < next_) return false;
  next_ = clock_.seconds() + seconds_apart;
  return true;
}

DynamicsLog::DynamicsLog(const Job& job, Outputs& outputs, int replica)
    : job_(job),
      settings_(job.mdin.dynamics),
      outputs_(outputs),
      layout_(block_layout(job)),
      replica_(replica) {}

void DynamicsLog::energies(const md::StepReport& report) {
  const long step = report.step;
  if (step > 0 && is_due(step, settings_.output.energy_file))
    outputs_.add(Log::mden, mden_record(report));
  const bool last = step == settings_.steps;
  if (step != 0 && !last && !is_due(step, settings_.output.energies)) return;
  std::string block =
      dynamics_block(step, report.time, row_of(report), layout_, replica_line(step));
  if (mdinfo_.allows() || last)
    outputs_.replace_mdinfo(block + progress_lines(step, settings_.steps, pace(step)));
  outputs_.add(Log::mdout, std::move(block));
}

void DynamicsLog::sample(const md::StepReport& report) {
  whole_run_.add(report);
  if (job_.mdin.forms.running_averages == 0) return;
  recent_.add(report);
  if (!is_due(report.step, job_.mdin.forms.running_averages)) return;
  outputs_.add(Log::mdout, fmt::format("|{0:=<79}\n{1}|{0:=<79}\n", "", recent_.blocks(layout_)));
  recent_ = {};
}

void DynamicsLog::frame(md::Frame&& frame) { outputs_.add_frame(std::move(frame), temperature_); }

void DynamicsLog::restart(long step, md::State&& state) {
  outputs_.write_restart(step, std::move(state), temperature_);
}

void DynamicsLog::restraint_values(long step, const std::vector<double>& values) {
  outputs_.add(Log::dumpave,
               restraint_record(step, values, job_.topology.system.geometric_restraints));
}

void DynamicsLog::start_clock(long step) {
  clock_ = Stopwatch();
  steps_before_clock_ = step;
}

void DynamicsLog::save(Checkpoint& checkpoint) const {
  checkpoint.averages = whole_run_.save();
  checkpoint.running_averages = recent_.save();
}

void DynamicsLog::restore(const Checkpoint& checkpoint) {
  whole_run_.restore(checkpoint.averages);
  recent_.restore(checkpoint.running_averages);
}

std::string DynamicsLog::conclude(const md::DynamicsOutcome& outcome) {
  const Pace overall = pace(outcome.steps_done);
  outputs_.add(Log::mdout, whole_run_.blocks(layout_));
  if (outcome.volume_trials > 0) {
    outputs_.add(Log::mdout,
                 fmt::format("| MC Barostat: {} volume changes attempted, {} accepted\n",
                             outcome.volume_trials, outcome.volume_trials_accepted));
  }
  if (overall.steps > 0)
    log_info("{}: {} steps at {:.1f} ns/day", job_.request.mdout, outcome.steps_done,
             overall.ns_per_day());
  return fmt::format("| Number of list builds: {}\n|\n| Final Performance Info:\n{}",
                     outcome.searches, pace_lines(overall));
}

Pace DynamicsLog::pace(long step) const {
  return {step - steps_before_clock_, clock_.seconds(), settings_.time_step};
}

std::string DynamicsLog::replica_line(long step) const {
  if (!temperature_) return {};
  return fmt::format(" TEMP0  = {:14.4f}  REPNUM  = {:14}  EXCHANGE#  = {:14}\n", *temperature_,
                     replica_ + 1, std::max(step - 1, 0L) / job_.mdin.exchange_interval + 1);
}

MinimisationLog::MinimisationLog(const Job& job, Outputs& outputs, Group team)
    : job_(job),
      outputs_(outputs),
      team_(std::move(team)),
      progress_("minimisation", static_cast<double>(job.mdin.minimisation.max_cycles)) {}

void MinimisationLog::energies(const md::MinimisationReport& report) {
  if (mdinfo_.allows()) outputs_.replace_mdinfo(block(report));
  outputs_.add(Log::mdout, block(report));
}

void MinimisationLog::frame(md::Frame&& frame) { outputs_.add_frame(std::move(frame)); }
void MinimisationLog::restart(long cycle, md::State&& state) {
  outputs_.write_restart(cycle, std::move(state));
}

bool MinimisationLog::keep_going(long cycles_done) {
  progress_.reach(static_cast<double>(cycles_done));
  stopped_ = team_.any(stop_requested(std::exchange(cycle_clock_, {}).seconds()));
  return !stopped_;
}

void MinimisationLog::conclude(const md::MinimisationReport& report) {
  const md::MinimisationSettings& settings = job_.mdin.minimisation;
  const char* reason = "The energy falls no further at this precision.";
  if (report.cycle == settings.max_cycles)
    reason = "Maximum number of minimization cycles reached.";
  if (report.rms_gradient <= settings.gradient_tolerance) reason = "The gradient is below drms.";
  outputs_.add(Log::mdout,
               fmt::format("\n\n  {}\n\n\n{:20}FINAL RESULTS\n\n{}", reason, "", block(report)));
  outputs_.replace_mdinfo(block(report));
  log_info("{}: {} cycles, energy {:.4f} kcal/mol, rms gradient {:.3g} kcal/mol/angstrom",
           job_.request.mdout, report.cycle, report.potential.total(), report.rms_gradient);
}

std::string MinimisationLog::block(const md::MinimisationReport& report) const {
  return minimisation_block(report, block_layout(job_), job_.topology.labels);
}

}  // namespace lilliput::io::amber
