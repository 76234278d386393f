#include "io/amber/run.hpp"

#include <fmt/format.h>

#include <utility>

#include "core/error.hpp"
#include "core/log.hpp"
#include "core/progress.hpp"
#include "core/runtime.hpp"
#include "core/timetable.hpp"
#include "io/amber/mdout.hpp"
#include "io/amber/outputs.hpp"
#include "io/amber/text.hpp"
#include "io/amber/text_file.hpp"
#include "physics/md/dynamics.hpp"
#include "physics/md/minimise.hpp"

namespace lilliput::io::amber {
namespace {

using md::is_due;

/// Spares the file system an mdinfo for every block of a fast run.
class Throttle {
 public:
  bool allows() {
    constexpr double seconds_apart = 10;
    if (clock_.seconds() < next_) return false;
    next_ = clock_.seconds() + seconds_apart;
    return true;
  }

 private:
  Stopwatch clock_;
  double next_ = 0;
};

class DynamicsLog final : public md::DynamicsSink {
 public:
  DynamicsLog(const Job& job, Outputs& outputs)
      : job_(job),
        settings_(job.mdin.dynamics),
        outputs_(outputs),
        layout_(block_layout(job)),
        progress_("dynamics", static_cast<double>(settings_.steps)) {}

  void energies(const md::StepReport& report) override {
    const long step = report.step;
    if (step <= 1 && step < settings_.steps) {  // the set-up is no part of the pace
      clock_ = Stopwatch();
      steps_before_clock_ = step;
    }
    if (step > 0 && is_due(step, settings_.output.energy_file))
      outputs_.add_to_mden(mden_record(report));
    const bool last = step == settings_.steps;
    if (step != 0 && !last && !is_due(step, settings_.output.energies)) return;
    std::string block = dynamics_block(step, report.time, row_of(report), layout_);
    if (mdinfo_.allows() || last) {
      outputs_.replace_mdinfo(block + progress_lines(step, settings_.steps, pace(step)));
    }
    outputs_.add_to_mdout(std::move(block));
  }

  void sample(const md::StepReport& report) override {
    whole_run_.add(report);
    if (job_.mdin.forms.running_averages == 0) return;
    recent_.add(report);
    if (!is_due(report.step, job_.mdin.forms.running_averages)) return;
    outputs_.add_to_mdout(fmt::format("|{0:=<79}\n{1}|{0:=<79}\n", "", recent_.blocks(layout_)));
    recent_ = {};
  }

  void frame(md::Frame frame) override { outputs_.add_frame(std::move(frame)); }
  void restart(long step, md::State state) override {
    outputs_.write_restart(step, std::move(state));
  }

  void restraint_values(long step, const std::vector<double>& values) override {
    outputs_.add_to_dumpave(
        restraint_record(step, values, job_.topology.system.geometric_restraints));
  }

  bool keep_going(long steps_done) override {
    progress_.reach(static_cast<double>(steps_done));
    return true;
  }

  /// Closes the results, and gives the lines on speed.
  std::string conclude(const md::DynamicsOutcome& outcome) {
    const Pace overall = pace(outcome.steps_done);
    outputs_.add_to_mdout(whole_run_.blocks(layout_));
    if (outcome.volume_trials > 0) {
      outputs_.add_to_mdout(fmt::format("| MC Barostat: {} volume changes attempted, {} accepted\n",
                                        outcome.volume_trials, outcome.volume_trials_accepted));
    }
    if (overall.steps > 0)
      log_info("{} steps at {:.4g} ns/day", outcome.steps_done, overall.ns_per_day());
    return fmt::format("| Number of list builds: {}\n|\n| Final Performance Info:\n{}",
                       outcome.searches, pace_lines(overall));
  }

 private:
  [[nodiscard]] Pace pace(long step) const {
    return {step - steps_before_clock_, clock_.seconds(), settings_.time_step};
  }

  const Job& job_;
  const md::DynamicsSettings& settings_;
  Outputs& outputs_;
  BlockLayout layout_;
  Progress progress_;
  Throttle mdinfo_;
  Stopwatch clock_;
  long steps_before_clock_ = 0;
  Averages whole_run_;
  Averages recent_;
};

class MinimisationLog final : public md::MinimisationSink {
 public:
  MinimisationLog(const Job& job, Outputs& outputs)
      : job_(job),
        outputs_(outputs),
        progress_("minimisation", static_cast<double>(job.mdin.minimisation.max_cycles)) {}

  void energies(const md::MinimisationReport& report) override {
    if (mdinfo_.allows()) outputs_.replace_mdinfo(block(report));
    outputs_.add_to_mdout(block(report));
  }
  void frame(md::Frame frame) override { outputs_.add_frame(std::move(frame)); }
  void restart(long cycle, md::State state) override {
    outputs_.write_restart(cycle, std::move(state));
  }

  bool keep_going(long cycles_done) override {
    progress_.reach(static_cast<double>(cycles_done));
    return true;
  }

  void conclude(const md::MinimisationReport& report) {
    const md::MinimisationSettings& settings = job_.mdin.minimisation;
    const char* reason = "The energy falls no further at this precision.";
    if (report.cycle == settings.max_cycles)
      reason = "Maximum number of minimization cycles reached.";
    if (report.rms_gradient <= settings.gradient_tolerance) reason = "The gradient is below drms.";
    outputs_.add_to_mdout(
        fmt::format("\n\n  {}\n\n\n{:20}FINAL RESULTS\n\n{}", reason, "", block(report)));
    outputs_.replace_mdinfo(block(report));
    log_info("{} cycles: energy {:.4f} kcal/mol, rms gradient {:.3g} kcal/mol/angstrom",
             report.cycle, report.potential.total(), report.rms_gradient);
  }

 private:
  [[nodiscard]] std::string block(const md::MinimisationReport& report) const {
    return minimisation_block(report, block_layout(job_), job_.topology.labels);
  }

  const Job& job_;
  Outputs& outputs_;
  Progress progress_;
  Throttle mdinfo_;
};

/// Gives the lines on speed that end mdout.
std::string simulate(const Job& job, Outputs& outputs) {
  const md::System& system = job.topology.system;
  if (!job.mdin.minimise) {
    DynamicsLog log(job, outputs);
    return log.conclude(md::run_dynamics(system, job.start, job.mdin.dynamics, log));
  }
  MinimisationLog log(job, outputs);
  md::State state = job.start;
  const md::MinimisationReport report = md::minimise(system, state, job.mdin.minimisation, log);
  outputs.write_restart(report.cycle, std::move(state));
  log.conclude(report);
  return {};
}

Job load_and_describe(const Request& request) {
  Job job = load_job(request);
  for (const std::string& warning : job.mdin.warnings) log_warning(warning);
  log_line(describe_plan(job));
  return job;
}

template <class Work>
auto timed(Timetable& timetable, std::string_view phase, Work work) {
  const Timetable::Scope scope = timetable.time(phase);
  return work();
}

}  // namespace

void run_job(const Request& request) {
  if (request.mdout == "stdout") set_log_quiet(true);
  Timetable timetable;
  const Job job = timed(timetable, "read input", [&] { return load_and_describe(request); });
  const std::string back_end = timed(timetable, "start back end", describe_back_end);
  log_info("back end    {}", back_end);

  Outputs outputs(job, mdout_heading(job, back_end));
  std::string speed;
  try {
    speed = timed(timetable, "simulate", [&] { return simulate(job, outputs); });
  } catch (const RunError& error) {
    if (outputs.started()) outputs.add_to_mdout(fmt::format("\n{}\n", error.what()));
    throw;
  }
  timed(timetable, "finish writing", [&] { outputs.finish(); });

  const std::string table = timetable.table();
  std::string ending = mdout_section(5, "TIMINGS");
  for (Lines lines(table); !lines.done();) ending += fmt::format("| {}\n", lines.next());
  outputs.add_to_mdout(fmt::format("{}|\n{}|\n|  Total wall time: {:11.0f}    seconds\n", ending,
                                   speed, timetable.seconds()));
  outputs.finish();
  if (!request.logfile.empty()) TextFile(request.logfile, request.append).add(table + "\n");
  log_line(table);
}

void plan_job(const Request& request) { load_and_describe(request); }

}  // namespace lilliput::io::amber
