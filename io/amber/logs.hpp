// What turns the reports of a run into the lines of mdout, mdinfo, mden and DUMPAVE.
#pragma once

#include <optional>
#include <string>

#include "core/progress.hpp"
#include "core/timetable.hpp"
#include "io/amber/checkpoint.hpp"
#include "io/amber/mdout.hpp"
#include "io/amber/outputs.hpp"

namespace lilliput::io::amber {

/// Spares the file system an mdinfo for every block of a fast run.
class Throttle {
 public:
  bool allows();

 private:
  Stopwatch clock_;
  double next_ = 0;
};

class DynamicsLog final : public md::DynamicsSink {
 public:
  /// `replica` counts from 0.
  DynamicsLog(const Job& job, Outputs& outputs, int replica);

  void energies(const md::StepReport& report) override;
  void sample(const md::StepReport& report) override;
  void frame(md::Frame&& frame) override;
  void restart(long step, md::State&& state) override;
  void restraint_values(long step, const std::vector<double>& values) override;

  /// From now on, the outputs say that a replica has this target.
  void set_temperature(double target) { temperature_ = target; }
  /// Times the steps after this one, so that the set-up is no part of the pace.
  void start_clock(long step);

  void save(Checkpoint& checkpoint) const;
  void restore(const Checkpoint& checkpoint);

  /// Closes the results, and gives the lines on speed that end mdout.
  std::string conclude(const md::DynamicsOutcome& outcome);

 private:
  [[nodiscard]] Pace pace(long step) const;
  [[nodiscard]] std::string replica_line(long step) const;

  const Job& job_;
  const md::DynamicsSettings& settings_;
  Outputs& outputs_;
  BlockLayout layout_;
  int replica_;
  std::optional<double> temperature_;
  Throttle mdinfo_;
  Stopwatch clock_;
  long steps_before_clock_ = 0;
  Averages whole_run_;
  Averages recent_;
};

class MinimisationLog final : public md::MinimisationSink {
 public:
  /// `team` is the ranks that minimise this system together.
  MinimisationLog(const Job& job, Outputs& outputs, Group team);

  void energies(const md::MinimisationReport& report) override;
  void frame(md::Frame&& frame) override;
  void restart(long cycle, md::State&& state) override;
  bool keep_going(long cycles_done) override;

  [[nodiscard]] bool was_stopped() const { return stopped_; }
  void conclude(const md::MinimisationReport& report);

 private:
  [[nodiscard]] std::string block(const md::MinimisationReport& report) const;

  const Job& job_;
  Outputs& outputs_;
  Group team_;
  Progress progress_;
  Throttle mdinfo_;
  Stopwatch cycle_clock_;
  bool stopped_ = false;
};

}  // namespace lilliput::io::amber
