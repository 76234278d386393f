// What happens on which step of a run. Steps count from 1.
#pragma once

#include "physics/md/engine.hpp"
#include "physics/md/settings.hpp"

namespace lilliput::md {

class Schedule {
 public:
  explicit Schedule(const DynamicsSettings& settings);

  bool reports(long step) const;
  bool samples(long step) const { return is_due(step, sample_interval_); }
  /// Amber numbers the values of a step by the positions that they come from, one step less.
  bool dumps_restraints(long step) const { return is_due(step - 1, settings_.output.restraints); }
  bool removes_momentum(long step) const { return is_due(step, momentum_interval(settings_)); }

  Targets targets(long step) const;
  StepOrder order(long step) const;

  /// The next step after which the host has something to do.
  long end_of_batch(long steps_done) const;

 private:
  const DynamicsSettings& settings_;
  long sample_interval_;
};

}  // namespace lilliput::md
