#include "physics/md/schedule.hpp"

#include <algorithm>

#include "physics/md/ramps.hpp"

namespace lilliput::md {
namespace {

/// Energies cost time, and those of neighbouring steps tell little more than one of them. So a run
/// takes a hundred samples or more, and beyond every tenth step a thousand. Round intervals mostly
/// fall on steps that are reported anyway.
long sample_interval(const DynamicsSettings& settings) {
  if (settings.output.averages > 0) return settings.output.averages;
  const long steps = settings.steps / settings.mesh_interval;
  const long widest = std::max(std::min(steps / 100, 10L), steps / 1000);
  long decade = 1;
  while (10 * decade <= widest) decade *= 10;
  const long digit = widest >= 5 * decade ? 5 : widest >= 2 * decade ? 2 : 1;
  return digit * decade * settings.mesh_interval;
}

}  // namespace

Schedule::Schedule(const DynamicsSettings& settings)
    : settings_(settings), sample_interval_(sample_interval(settings)) {}

bool Schedule::reports(long step) const {
  return step == 1 || step == settings_.steps || is_due(step, settings_.output.energies) ||
         is_due(step, settings_.output.energy_file);
}

Targets Schedule::targets(long step) const {
  const auto value = [&](Ramp::Quantity quantity, double otherwise) {
    return ramped(settings_.ramps, quantity, step - 1, otherwise);
  };
  return {value(Ramp::Quantity::target_temperature, settings_.temperature.target),
          value(Ramp::Quantity::coupling_time, settings_.temperature.coupling_time),
          value(Ramp::Quantity::restraint_weight, 1)};
}

StepOrder Schedule::order(long step) const {
  const int mesh_weight = is_due(step, settings_.mesh_interval) ? settings_.mesh_interval : 0;
  return {reports(step) || samples(step), is_due(step, settings_.output.forces), mesh_weight,
          targets(step)};
}

long Schedule::end_of_batch(long steps_done) const {
  const OutputIntervals& output = settings_.output;
  const bool trials = settings_.pressure.barostat == Barostat::monte_carlo;
  long end = settings_.steps;
  for (const long interval : {long{Engine::batch_limit}, output.positions, output.velocities,
                              output.forces, output.restart, momentum_interval(settings_),
                              trials ? settings_.pressure.trial_interval : 0}) {
    if (interval > 0) end = std::min(end, round_up(steps_done + 1, interval));
  }
  if (output.restraints > 0) end = std::min(end, round_up(steps_done, output.restraints) + 1);
  return end;
}

}  // namespace lilliput::md
