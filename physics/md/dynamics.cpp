#include "physics/md/dynamics.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <utility>

#include "core/random.hpp"
#include "physics/md/engine.hpp"
#include "physics/md/motion/coupling.hpp"
#include "physics/md/plan.hpp"
#include "physics/md/schedule.hpp"
#include "physics/md/units.hpp"
#include "physics/md/volume_moves.hpp"

namespace lilliput::md {
namespace {

/// From Maxwell's distribution, less the drift of the whole.
std::vector<Point> drawn_velocities(const std::vector<double>& masses, double total_mass,
                                    const DynamicsSettings& settings) {
  const RandomStream random{settings.seed, Purpose::initial_velocities};
  std::vector<Point> velocities(masses.size());
  Vector drift{};
  for (std::size_t atom = 0; atom < masses.size(); ++atom) {
    if (masses[atom] == 0) continue;
    const auto normal = random.normal<double>(0, static_cast<std::uint32_t>(atom));
    const double spread = std::sqrt(boltzmann * settings.initial_temperature / masses[atom]);
    const Vector velocity = Vector{normal[0], normal[1], normal[2]} * spread;
    velocities[atom] = point_of(velocity);
    drift += velocity * (masses[atom] / total_mass);
  }
  for (std::size_t atom = 0; atom < masses.size(); ++atom) {
    if (masses[atom] > 0) velocities[atom] = point_of(vector_of(velocities[atom]) - drift);
  }
  return velocities;
}

double surface_tension_of(const PressureControl& control, const StepReport& report) {
  const int normal = control.normal_axis;
  const double lateral =
      (report.pressure[(normal + 1) % 3] + report.pressure[(normal + 2) % 3]) / 2;
  return (report.pressure[normal] - lateral) * report.box.lengths[normal] /
         (control.interface_count * bar_angstrom_per_dyn_per_cm);
}

}  // namespace

class Dynamics::Run {
 public:
  Run(const System& system, const State& start, const DynamicsSettings& settings,
      DynamicsSink& sink)
      : system_(system),
        settings_(settings),
        sink_(sink),
        schedule_(settings_),
        start_time_(start.time),
        total_mass_(std::accumulate(system.masses.begin(), system.masses.end(), 0.0)),
        freedom_(static_cast<double>(degrees_of_freedom(system, settings))),
        engine_(make_engine(system, start, settings)) {
    if (settings.pressure.barostat == Barostat::monte_carlo)
      volume_moves_.emplace(system, settings);
    if (start.velocities.empty() && settings.initial_temperature > 0) {
      engine_->set_velocities(drawn_velocities(system.masses, total_mass_, settings));
    }
  }

  void queue_batch(long limit) {
    if (done_ == 0 && (!settings_.continuation || settings_.steps == 0)) take_step_zero();
    const long last = std::min(schedule_.end_of_batch(done_), limit);
    for (long step = done_ + 1; step <= last; ++step) orders_.push_back(schedule_.order(step));
    if (orders_.empty()) return;
    if (done_ % (2 * Engine::batch_limit) == 0) engine_->reorder();
    engine_->queue_steps(done_ + 1, orders_);
  }

  void finish_batch() {
    if (orders_.empty()) return;
    report_steps(engine_->await_steps());
    if (schedule_.dumps_restraints(done_))
      sink_.restraint_values(done_ - 1, engine_->restraint_values());
    std::vector<Point> forces =
        orders_.back().keep_forces ? engine_->forces() : std::vector<Point>{};
    orders_.clear();
    act_between_steps();
    hand_over_frame(std::move(forces));
    if (done_ < settings_.steps && is_due(done_, settings_.output.restart)) hand_over_restart();
  }

  long steps_done() const { return done_; }

  void hand_over_restart() {
    sink_.restart(done_,
                  {engine_->positions(), engine_->velocities(), engine_->box(), time_at(done_)});
  }

  DynamicsOutcome outcome() const {
    return {done_, engine_->searches(), volume_moves_ ? volume_moves_->trials() : 0,
            volume_moves_ ? volume_moves_->accepted() : 0};
  }

  ReplicaState measure() {
    const StepReport report = report_of(done_, engine_->evaluate(schedule_.targets(done_ + 1)));
    const bool open = settings_.pressure.barostat != Barostat::none;
    return {report.potential.total(), open ? external_energy(settings_.pressure, report.box) : 0,
            report.temperature};
  }

  void change_temperature(double target) {
    const double factor = std::sqrt(target / std::exchange(settings_.temperature.target, target));
    std::vector<Point> velocities = engine_->velocities();
    for (Point& velocity : velocities) velocity = point_of(vector_of(velocity) * factor);
    engine_->set_velocities(velocities);
  }

  SavedDynamics save() {
    return {done_, settings_.temperature.target,
            volume_moves_ ? volume_moves_->save() : std::vector<double>{}, engine_->save()};
  }

  void restore(const SavedDynamics& saved) {
    done_ = saved.steps_done;
    settings_.temperature.target = saved.target_temperature;
    if (volume_moves_) volume_moves_->restore(saved.barostat);
    engine_->restore(saved.engine);
  }

 private:
  /// Reports the start. A new run's velocities belong to its positions, and leapfrog wants them
  /// half a step earlier.
  void take_step_zero() {
    sink_.energies(report_of(0, engine_->evaluate(schedule_.targets(1))));
    if (settings_.continuation) return;
    const double half_step = settings_.time_step * time_units_per_ps / 2;
    const std::vector<Point> forces = engine_->forces();
    std::vector<Point> velocities = engine_->velocities();
    for (int atom = 0; atom < system_.atom_count(); ++atom) {
      if (system_.masses[atom] == 0) continue;
      const Vector kick = vector_of(forces[atom]) * (half_step / system_.masses[atom]);
      velocities[atom] = point_of(vector_of(velocities[atom]) - kick);
    }
    engine_->set_velocities(velocities);
  }

  void report_steps(const std::vector<Measurement>& measurements) {
    auto next = measurements.begin();
    for (const StepOrder& order : orders_) {
      ++done_;
      if (!order.measure) continue;
      const StepReport report = report_of(done_, *next++);
      if (schedule_.reports(done_)) sink_.energies(report);
      if (schedule_.samples(done_)) sink_.sample(report);
    }
  }

  void act_between_steps() {
    if (schedule_.removes_momentum(done_)) engine_->remove_momentum();
    if (volume_moves_ && is_due(done_, settings_.pressure.trial_interval)) {
      volume_moves_->attempt(*engine_, done_, schedule_.targets(done_));
    }
    if (settings_.pressure.barostat != Barostat::none && is_due(done_, Engine::batch_limit)) {
      engine_->follow_box();
    }
  }

  void hand_over_frame(std::vector<Point> forces) {
    const bool positions = is_due(done_, settings_.output.positions);
    const bool velocities = is_due(done_, settings_.output.velocities);
    if (!positions && !velocities && forces.empty()) return;
    Frame frame{done_, time_at(done_), engine_->box(), {}, {}, std::move(forces)};
    if (positions) frame.positions = engine_->positions();
    if (velocities) frame.velocities = engine_->velocities();
    sink_.frame(std::move(frame));
  }

  double time_at(long step) const {
    return start_time_ + static_cast<double>(step) * settings_.time_step;
  }

  StepReport report_of(long step, const Measurement& measured) const {
    StepReport report;
    report.step = step;
    report.time = time_at(step);
    report.potential = measured.potential;
    report.kinetic = measured.kinetic;
    report.temperature = 2 * measured.kinetic / (boltzmann * freedom_);
    report.box = measured.box;
    report.volume = volume_of(measured.box);
    report.density = total_mass_ * grams_per_cc_per_density / report.volume;
    if (settings_.pressure.barostat == Barostat::berendsen) {
      report.molecular_kinetic = measured.molecular_kinetic;
      report.virial = measured.virial;
      report.pressure = point_of(pressure_by_axis(vector_of(measured.molecular_kinetic),
                                                  vector_of(measured.virial) * 2, report.volume));
      report.surface_tension = surface_tension_of(settings_.pressure, report);
    }
    return report;
  }

  const System& system_;
  DynamicsSettings settings_;
  DynamicsSink& sink_;
  Schedule schedule_;
  double start_time_;
  double total_mass_;
  double freedom_;
  std::unique_ptr<Engine> engine_;
  std::optional<VolumeMoves> volume_moves_;
  long done_ = 0;
  std::vector<StepOrder> orders_;  ///< of the batch that is under way
};

Dynamics::Dynamics(const System& system, const State& start, const DynamicsSettings& settings,
                   DynamicsSink& sink)
    : run_(std::make_unique<Run>(system, start, settings, sink)) {}
Dynamics::~Dynamics() = default;

void Dynamics::queue_batch(long limit) { run_->queue_batch(limit); }
void Dynamics::finish_batch() { run_->finish_batch(); }
long Dynamics::steps_done() const { return run_->steps_done(); }
void Dynamics::hand_over_restart() { run_->hand_over_restart(); }
DynamicsOutcome Dynamics::outcome() const { return run_->outcome(); }
ReplicaState Dynamics::measure() { return run_->measure(); }
void Dynamics::change_temperature(double target) { run_->change_temperature(target); }
SavedDynamics Dynamics::save() { return run_->save(); }
void Dynamics::restore(const SavedDynamics& saved) { run_->restore(saved); }

DynamicsOutcome run_dynamics(const System& system, const State& start,
                             const DynamicsSettings& settings, DynamicsSink& sink) {
  Dynamics dynamics(system, start, settings, sink);
  do {
    dynamics.queue_batch(settings.steps);
    dynamics.finish_batch();
  } while (dynamics.steps_done() < settings.steps);
  dynamics.hand_over_restart();
  return dynamics.outcome();
}

}  // namespace lilliput::md
