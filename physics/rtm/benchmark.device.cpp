#include "physics/rtm/benchmark.hpp"

#include <algorithm>

#include "core/runtime.hpp"
#include "core/timetable.hpp"
#include "physics/rtm/sizes.hpp"
#include "physics/rtm/wavefield.hpp"

namespace lilliput::rtm {
namespace {

/// One shot in the middle of the model, heard where it is fired, for so long that its waves fill
/// the model nearly all the time.
class CentralShot final : public Survey {
 public:
  explicit CentralShot(const Grid& grid)
      : centre_{grid.extent(x_axis) / 2, grid.extent(y_axis) / 2, grid.extent(z_axis) / 2},
        crossing_time_(grid.extent(x_axis) / 1000) {}

  [[nodiscard]] std::size_t shots() const override { return 1; }
  [[nodiscard]] ShotGeometry geometry(std::size_t /*shot*/) const override {
    return {centre_, {centre_}};
  }
  [[nodiscard]] TimeAxis time(std::size_t /*shot*/) const override {
    return {0, 0.004, static_cast<std::size_t>(10 * crossing_time_ / 0.004) + 250};
  }

 private:
  Point centre_;
  double crossing_time_;
};

/// The kernels do the same work whatever the values, so uniform ones will do.
Problem uniform_problem(const KernelBenchmark& benchmark, int cells) {
  Problem problem;
  EarthModel& earth = problem.earth;
  earth.grid = {
      benchmark.dimensions, {cells, benchmark.dimensions == 3 ? cells : 1, cells}, {10, 10, 10}};
  earth.physics = benchmark.physics;
  earth.precision = benchmark.precision;
  earth.vp.uniform = 2700;
  earth.epsilon.uniform = 0.15F;
  earth.delta.uniform = 0.05F;
  earth.theta.uniform = 25;
  earth.phi.uniform = 45;
  problem.wavelet = ricker(15, 0.1);
  problem.solver.order = benchmark.order;
  return problem;
}

/// Without layers, their cells become ordinary ones, and so the model shrinks to make room.
int model_cells(const KernelBenchmark& benchmark) {
  if (benchmark.layers) return benchmark.size;
  constexpr int small = 32;
  const Problem problem = uniform_problem(benchmark, small);
  const Plan plan = plan_modelling(problem, CentralShot(problem.earth.grid));
  return std::max(benchmark.size - (plan.largest_grid[x_axis] - small), 1);
}

/// Counted from formulas.hpp, outside the layers.
double operations_per_point(const KernelBenchmark& benchmark) {
  const int axes = benchmark.dimensions;
  const int per_difference = 3 * benchmark.order / 2;
  const int isotropic = axes * (per_difference + 2) + 3;
  if (benchmark.physics == Physics::isotropic) return isotropic;
  const int vertical = isotropic + 8;
  if (benchmark.physics == Physics::vti) return vertical;
  return vertical + 4 * axes * (per_difference + 1);  // a slope and a flux of each field
}

}  // namespace

StepTiming time_steps(const KernelBenchmark& benchmark, const Group& crew) {
  start_back_end();
  Problem problem = uniform_problem(benchmark, model_cells(benchmark));
  problem.crew = crew;
  const CentralShot survey(problem.earth.grid);
  const Plan plan = plan_modelling(problem, survey);
  Propagator propagator(problem, plan, survey.geometry(0), survey.time(0));
  const Domain& domain = propagator.domain;
  std::fill(propagator.active.begin(), propagator.active.end(), all_nodes(domain.grid));
  for (int axis = 0; axis < 3 && !benchmark.layers; ++axis) {
    propagator.step.layers[axis].low = 0;
    propagator.step.layers[axis].high = domain.grid.shape[axis];
  }

  const Emitter source(propagator, survey.geometry(0).source);
  WorkDone unwatched;
  Timetable timetable;
  Wavefield wave(propagator, unwatched, timetable);
  const auto seconds_for = [&](int steps) {
    wave.restart(0);
    wave.finish();
    crew.barrier();
    timetable = {};
    const Stopwatch watch;
    wave.run_to(steps, source);
    propagator.exec.fence();
    const auto waiting = timetable.time(waiting_for_halos);  // as the next step would
    return crew.largest(watch.seconds());
  };
  constexpr int trial = 8;
  seconds_for(1);
  const auto steps = static_cast<int>(std::clamp<double>(
      trial * benchmark.seconds / seconds_for(trial), trial, propagator.clock.steps));
  const Index cells = (benchmark.layers ? domain.aperture : all_nodes(domain.grid)).cells();
  const double model_bytes = static_cast<double>(medium_bytes(domain, problem.earth)) /
                             static_cast<double>(domain.layout.size);
  // A pass reads both levels of a field, and writes as many as it has made.
  const int together = wave.steps_together(all_nodes(domain.grid));
  const double field_bytes = 4.0 * (2 + min(together, 2)) * wave_fields(benchmark.physics);
  const double seconds = seconds_for(steps);
  return {static_cast<double>(cells) * steps / seconds,
          (field_bytes + model_bytes) / together,
          timetable.seconds_in(waiting_for_halos) / seconds,
          timetable.seconds_in(copying_halos) / seconds,
          {domain.cuts.parts_along(x_axis), domain.cuts.parts_along(y_axis),
           domain.cuts.parts_along(z_axis)}};
}

KernelTiming time_kernel(const KernelBenchmark& benchmark) {
  const StepTiming steps = time_steps(benchmark, Group());
  const std::string name =
      std::string("rtm step, ") + name_of(benchmark.physics) + ", " + name_of(benchmark.precision);
  return {name, "point", steps.points_per_second, steps.bytes_per_point,
          operations_per_point(benchmark)};
}

}  // namespace lilliput::rtm
