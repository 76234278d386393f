// Steps that are replayed from graphs, against the same steps launched one by one.
#include "physics/rtm/replays.hpp"

#include <catch2/catch.hpp>

#include "physics/rtm/absorber.hpp"
#include "physics/rtm/passes.hpp"
#include "physics/rtm/sizes.hpp"
#include "tests/physics/rtm/scene.hpp"

namespace lilliput::rtm {
namespace {

/// A wave's whole state after legs of steps from rest, which may go either way in time.
template <class Take>
Samples state_after(const Propagator& propagator, const Emitter& emitter,
                    const std::vector<int>& legs, Take take) {
  Step step = propagator.step;
  const auto state =
      zeros<float>(propagator.exec, "state", state_floats(propagator.domain, step.physics));
  float* memory = state.data() + step.layout.size * 2 * wave_fields(step.physics);
  for (int axis = 0; axis < 3; ++axis) {
    step.layers[axis].memory = memory;
    memory += Absorber(propagator.domain, axis).memory_size;
  }
  const auto field = [&](int number, int level) {
    float* const first = state.data() + (2 * number + level % 2) * step.layout.size;
    return number < wave_fields(step.physics) ? first + step.layout.origin : nullptr;
  };
  int level = 0;
  for (const int leg : legs) {
    std::vector<Move> moves;
    for (const int sense = leg > 0 ? 1 : -1, end = level + leg; level != end; level += sense) {
      step.p = field(0, level);
      step.q = field(1, level);
      step.p_next = field(0, level + sense);
      step.q_next = field(1, level + sense);
      moves.push_back(
          {propagator, emitter, step, level, level + sense, propagator.active[level + sense]});
    }
    take(moves);
  }
  return download(propagator.exec, state);
}

struct Outcome {
  bool suits = false;
  Samples launched, replayed;
};

Outcome run_both_ways(const Scene& scene, const Plan& plan) {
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

  Timetable timetable;
  Passes passes(propagator, timetable);
  Replays replays(propagator);
  if (!replays.suit(source)) return {};
  return {true,
          state_after(propagator, source, legs,
                      [&](const auto& moves) {
                        for (const Move& move : moves) passes.take({move});
                      }),
          state_after(propagator, source, legs, [&](const auto& moves) { replays.take(moves); })};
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
  Outcome outcome;
  SideBySide(2).run(1, [&](int /*worker*/) { outcome = run_both_ways(scene, plan); });
  REQUIRE(outcome.suits);
  REQUIRE(norm(outcome.launched) > 0);
  CHECK((outcome.replayed == outcome.launched));
}

}  // namespace lilliput::rtm
