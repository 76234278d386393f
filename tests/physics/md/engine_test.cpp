#include "physics/md/engine.hpp"

#include <catch2/catch.hpp>
#include <cmath>

#include "core/error.hpp"
#include "physics/md/plan.hpp"
#include "tests/physics/md/samples.hpp"

namespace lilliput::md::test {
namespace {

DynamicsSettings settings_for(double cutoff, double time_step) {
  DynamicsSettings settings;
  settings.forces.cutoff = cutoff;
  settings.time_step = time_step;
  return settings;
}

std::vector<StepOrder> steps(int count, bool measure) {
  StepOrder order;
  order.measure = measure;
  order.targets.temperature = 300;
  return {static_cast<std::size_t>(count), order};
}

std::vector<Measurement> advance(Engine& engine, long first_step,
                                 const std::vector<StepOrder>& orders) {
  engine.queue_steps(first_step, orders);
  return engine.await_steps();
}

double distance(const Point& a, const Point& b) {
  const Vector d = vector_of(a) - vector_of(b);
  return std::sqrt(dot(d, d));
}

/// Stars of one to four bonds among free atoms.
Sample stars() {
  Sample sample = charged_fluid({{12, 12, 12}}, 4, 3);
  const std::vector<std::vector<int>> groups{
      {0, 1}, {5, 4, 6}, {10, 9, 11, 26}, {37, 36, 38, 33, 53}};
  for (const std::vector<int>& star : groups) {
    for (std::size_t end = 1; end < star.size(); ++end) {
      const auto& at = sample.state.positions;
      sample.system.constraints.push_back(
          {{star[0], star[end]}, distance(at[star[0]], at[star[end]])});
      sample.system.masses[star[end]] = 2;
    }
  }
  return sample;
}

TEST_CASE("Leapfrog keeps the constraints and the energy", "[md][dynamics]") {
  const Sample sample = GENERATE(water(3, false), water(3, true), stars());
  DynamicsSettings settings = settings_for(4.6, 0.001);
  settings.forces.switch_start = 4;
  settings.forces.direct_sum_tolerance = 1e-7;
  const auto engine = make_engine(sample.system, sample.state, settings);
  const std::vector<Measurement> series = advance(*engine, 1, steps(12, true));

  const auto total = [](const Measurement& at) { return at.potential.total() + at.kinetic; };
  const double released = series.back().kinetic - series.front().kinetic;
  CHECK(released > 0.5);
  CHECK(total(series.back()) == Approx(total(series.front())).margin(0.02 * released));
  const std::vector<Point> end = engine->positions();
  for (const auto& [atoms, length] : sample.system.constraints) {
    CHECK(distance(end[atoms[0]], end[atoms[1]]) == Approx(length).epsilon(2e-9));
  }
}

TEST_CASE("A fast atom does not outrun the list", "[md][search]") {
  Sample sample = charged_fluid({{24, 12, 12}}, 4, 3);
  sample.system.masses[1] = 1e6;
  sample.state.velocities.resize(sample.state.positions.size());
  sample.state.velocities[1] = {40, 30, 10};  // 1 A a step
  const DynamicsSettings settings = settings_for(4, 0.001);
  const auto engine = make_engine(sample.system, sample.state, settings);
  std::vector<StepOrder> last = steps(1, false);
  last[0].keep_forces = true;
  advance(*engine, 1, steps(4, false));
  sample.state.positions = engine->positions();
  advance(*engine, 5, last);
  CHECK(relative_error(engine->forces(), evaluate(sample, settings.forces).forces) < 2e-6);
}

TEST_CASE("Batches of any length give the same bits", "[md][dynamics]") {
  const Sample sample = water(3, false);
  DynamicsSettings settings = settings_for(4.2, 0.002);
  settings.temperature = {Thermostat::langevin, 300, 1, 50};
  const auto whole = make_engine(sample.system, sample.state, settings);
  advance(*whole, 1, steps(16, false));
  const auto parts = make_engine(sample.system, sample.state, settings);
  for (const int first : {1, 5, 9, 13}) advance(*parts, first, steps(4, false));
  CHECK(whole->searches() > 1);
  CHECK(whole->positions() == parts->positions());
}

TEST_CASE("Waters that trade places keep their names", "[md][dynamics]") {
  Sample sample = water(3, GENERATE(false, true));
  const int sites = sample.system.atom_count() / 27;
  // The last water is unlike the others, and one more is held where it is.
  sample.system.charges.back() *= 2;
  sample.system.position_restraints = {{sites, 5, {1, 2, 3}}};
  for (Point& position : sample.state.positions) position[0] = -position[0];
  DynamicsSettings settings = settings_for(4.2, 0.002);
  settings.temperature = {Thermostat::langevin, 300, 1, 50};
  const auto still = make_engine(sample.system, sample.state, settings);
  const auto shuffled = make_engine(sample.system, sample.state, settings);
  for (const int first : {1, 3}) {
    const std::vector<Point> before = shuffled->velocities();
    shuffled->reorder();
    CHECK(shuffled->velocities() == before);
    for (Engine* engine : {still.get(), shuffled.get()}) advance(*engine, first, steps(2, false));
  }
  CHECK(relative_error(shuffled->velocities(), still->velocities()) < 1e-5);
  CHECK(relative_error(shuffled->positions(), still->positions()) < 1e-7);
}

TEST_CASE("A saved state goes on to the bit, and its core alone to rounding", "[md][dynamics]") {
  const Sample sample = water(3, true);
  const DynamicsSettings settings = settings_for(4.2, 0.001);
  const auto first = make_engine(sample.system, sample.state, settings);
  first->reorder();
  advance(*first, 1, steps(3, false));
  const SavedState saved = first->save();
  advance(*first, 4, steps(2, false));
  const auto resumed = [&](const SavedState& from) {
    const auto engine = make_engine(sample.system, sample.state, settings);
    engine->restore(from);
    advance(*engine, 4, steps(2, false));
    return engine->velocities();
  };
  CHECK(resumed(saved) == first->velocities());
  SavedState core;
  for (const char* name : {"positions", "velocities", "edges"})
    core.arrays[name] = saved.arrays.at(name);
  CHECK(relative_error(resumed(core), first->velocities()) < 1e-5);
  core.arrays["positions"].pop_back();
  CHECK_THROWS_AS(resumed(core), InputError);
}

TEST_CASE("A blow-up names its step and atom", "[md][dynamics]") {
  Sample sample = charged_fluid({{12, 12, 12}}, 3, 3);
  sample.state.velocities.resize(sample.state.positions.size());
  sample.state.velocities[6] = {1000, 0, 0};
  const auto engine = make_engine(sample.system, sample.state, settings_for(4, 0.001));
  CHECK_THROWS_WITH(advance(*engine, 41, steps(3, false)),
                    Catch::Contains("step 41") && Catch::Contains("atom 7 "));
}

TEST_CASE("A chain of constraints is refused", "[md][plan]") {
  Sample sample = charged_fluid({{12, 12, 12}}, 3, 3);
  sample.system.constraints = {{{0, 1}, 1}, {{1, 2}, 1}, {{2, 3}, 1}};
  CHECK_THROWS_AS(make_plan(sample.system, sample.state.box, settings_for(4, 1).forces),
                  InputError);
}

}  // namespace
}  // namespace lilliput::md::test
