// Steps that are replayed from graphs, against the same steps launched one by one.
#include "physics/rtm/replays.hpp"

#include <catch2/catch.hpp>

#include "physics/rtm/wavefield.hpp"
#include "tests/physics/rtm/scene.hpp"

namespace lilliput::rtm {
namespace {

struct Outcome {
  bool is_replayed = false;
  Samples state;
};

/// A wave's whole state after legs of steps from rest, which go both ways in time.
Outcome run_legs(const Scene& scene, const Plan& plan) {
  Propagator propagator(scene.problem, plan, scene.survey.geometry(0), scene.survey.time(0));
  const Emitter source(propagator, scene.survey.geometry(0).source);
  // Boxes that differ at each level, and cut through the wave.
  const Box around = propagator.domain.aperture;
  for (int level = 0; level <= propagator.clock.steps; ++level) {
    Box& box = propagator.active[level] = all_nodes(propagator.domain.grid);
    box.low[x_axis] = around.low[x_axis] + level % 7;
    box.high[x_axis] = around.high[x_axis] - level % 5;
    box.low[y_axis] = propagator.step.has_y ? around.low[y_axis] - level % 3 : 0;
    box.high[z_axis] = row_rule().granule * (1 + level % 2);
  }
  int last_emitting = 0;
  while (source.emits_at(last_emitting + 1)) ++last_emitting;
  std::vector<int> legs(last_emitting / 5 + 3, 5);
  legs.insert(legs.end(), {Replays::most_steps, -4, -4, -11, -11, 1});

  WorkDone work;
  Timetable timetable;
  Wavefield wave(propagator, work, timetable);
  int level = 0;
  for (const int leg : legs) wave.run_to(level += leg, source);
  return {Replays(propagator).suit(source), download(propagator.exec, wave.save().state)};
}

}  // namespace

TEST_CASE("Replayed steps give the bits of launched ones", "[rtm]") {
  const auto [physics, ny] = GENERATE(std::pair{Physics::isotropic, 3}, std::pair{Physics::vti, 1},
                                      std::pair{Physics::tti, 1});
  Scene scene({21, ny, 17});
  scene.make_anisotropic(physics, 0.2F, 0.1F);
  scene.problem.solver.free_surface = true;
  scene.add_shot({100, 0, 20}, {{120, 0, 30}}, 0.2);
  const Plan plan = scene.plan();
  const Outcome launched = run_legs(scene, plan);
  Outcome replayed;
  SideBySide(2).run(1, [&](int /*worker*/) { replayed = run_legs(scene, plan); });
  REQUIRE(replayed.is_replayed);
  REQUIRE_FALSE(launched.is_replayed);
  REQUIRE(norm(launched.state) > 0);
  CHECK((replayed.state == launched.state));
}

}  // namespace lilliput::rtm
