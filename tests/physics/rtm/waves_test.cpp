// Isotropic modelling against exact solutions.
#include <algorithm>
#include <catch2/catch.hpp>
#include <cmath>

#include "core/error.hpp"
#include "physics/rtm/modelling.hpp"
#include "tests/physics/rtm/scene.hpp"

namespace lilliput::rtm {

TEST_CASE("Traces between nodes match the 2-D Green's function at every order", "[rtm][waves]") {
  const int order = GENERATE(4, 6, 8, 10, 12, 14, 16);
  Scene scene({21, 1, 23});
  scene.problem.solver.order = order;
  const Point source{43.7, 0, 51.2};
  scene.add_shot(source, {{171.3, 0, 60.9}, {120, 0, 168}, {200, 0, 0}}, 0.22);
  CAPTURE(order);
  CHECK(misfit(scene.model(), scene.direct_wave(source)) < (order == 4   ? 0.05
                                                            : order == 6 ? 0.01
                                                                         : 0.004));
}

TEST_CASE("Traces match the 3-D Green's function", "[rtm][waves]") {
  Scene scene({13, 12, 14});
  const Point source{31.1, 27.3, 36.2};
  scene.add_shot(source, {{93.4, 71.2, 44.4}, {40.5, 66.6, 81.5}}, 0.15);
  CHECK(misfit(scene.model(), scene.direct_wave(source)) < 0.003);
}

TEST_CASE("The error falls with the spacing as the order says", "[rtm][waves][long]") {
  const int order = GENERATE(4, 6);
  const auto error_at = [&](int cells) {
    const double h = 400.0 / cells;
    Scene scene({2 * cells + 1, 1, 2 * cells + 1}, {h, h, h});
    scene.problem.solver.order = order;
    scene.add_shot({200, 0, 400}, {{600, 0, 400}}, 0.34);
    return misfit(scene.model(), scene.direct_wave({200, 0, 400}));
  };
  CHECK(std::log(error_at(64) / error_at(96)) / std::log(1.5) == Approx(order).margin(0.3));
}

TEST_CASE("The length of the time step leaves no trace", "[rtm][waves]") {
  Scene scene({41, 1, 9});
  scene.add_shot({10, 0, 30}, {{390, 0, 33}}, 0.33);
  const Samples longest = scene.model();
  scene.problem.solver.dt = scene.plan().dt / 3.7;
  CHECK(misfit(longest, scene.model()) < 5e-4);
}

TEST_CASE("A wavelet that starts before time zero is kept whole", "[rtm][waves]") {
  Scene scene({31, 1, 9});
  scene.add_shot({10, 0, 30}, {{290, 0, 33}}, 0.28);
  const Samples late = scene.model();
  constexpr int shift = 17;
  scene.problem.wavelet = ricker(Scene::frequency, Scene::delay - shift * Scene::interval);
  const Samples early = scene.model();
  CHECK(misfit({early.begin(), early.end() - shift}, {late.begin() + shift, late.end()}) < 1e-3);
}

TEST_CASE("A free surface adds the wave of an opposite image source", "[rtm][waves]") {
  const int ny = GENERATE(1, 9);
  const double y = ny == 1 ? 0 : 33.3;
  Scene scene({15, ny, 12});
  scene.problem.solver.free_surface = true;
  scene.add_shot({31, y, 9.5}, {{112, y, 6.1}, {80, y, 63}}, 0.16);
  Samples expected = scene.direct_wave({31, y, 9.5});
  const Samples ghost = scene.direct_wave({31, y, -9.5});
  std::transform(expected.begin(), expected.end(), ghost.begin(), expected.begin(), std::minus<>());
  CHECK(misfit(scene.model(), expected) < 0.004);
}

TEST_CASE("Waves that graze an absorbing layer do not come back", "[rtm][waves]") {
  Scene scene({121, 1, 7});
  scene.problem.solver.order = 12;
  scene.add_shot({10, 0, 8}, {{1190, 0, 8}}, 0.74);
  CHECK(misfit(scene.model(), scene.direct_wave({10, 0, 8})) < 0.002);
}

TEST_CASE("Source and receiver may swap places in a blocky medium", "[rtm][waves]") {
  Scene scene({25, 1, 27});
  scene.problem.earth.vp =
      scene.field([](const Point& at) { return 2000 + 1500 * patchwork(at, 45, 1); });
  const Point one{33.3, 0, 41.4};
  const Point other{201.7, 0, 160.2};
  scene.add_shot(one, {other}, 0.25);
  scene.add_shot(other, {one}, 0.25);
  scene.model();
  CHECK(misfit(scene.survey.gathers[0].samples, scene.survey.gathers[1].samples) < 5e-4);
}

TEST_CASE("Leaving out what cannot reach a receiver changes nothing", "[rtm][waves][long]") {
  Scene scene({161, 1, 121});
  scene.problem.earth.vp = scene.field(
      [](const Point& at) { return 2000 + 2 * at[z_axis] + 500 * patchwork(at, 70, 2); });
  scene.add_shot({700, 0, 20}, {{850, 0, 20}}, 0.4);
  const Samples brief = scene.model();
  const Plan brief_plan = scene.plan();
  scene.survey.gathers[0].time.samples *= 4;
  Samples whole = scene.model();
  whole.resize(brief.size());
  CHECK(misfit(brief, whole) < 2e-4);
  const auto [nx, ny, nz] = brief_plan.largest_grid;
  CHECK(brief_plan.cell_updates < 0.7 * static_cast<double>(brief_plan.steps) * nx * ny * nz);
}

TEST_CASE("A given aperture cuts off a distant reflector", "[rtm][waves]") {
  Scene scene({41, 1, 9});
  scene.problem.earth.vp =
      scene.field([](const Point& at) { return at[x_axis] > 250 ? 3000 : 2000; });
  scene.add_shot({30, 0, 30}, {{100, 0, 30}}, 0.33);
  CHECK(misfit(scene.model(), scene.direct_wave({30, 0, 30})) > 0.03);
  scene.problem.solver.aperture = 50;
  CHECK(misfit(scene.model(), scene.direct_wave({30, 0, 30})) < 0.003);
}

TEST_CASE("Absorbing layers stay quiet for ever at every order", "[rtm][waves][long]") {
  const int order = GENERATE(4, 8, 16);
  const int ny = GENERATE(1, 7);
  const double y = ny == 1 ? 0 : 27;
  Scene scene({7, ny, 8});
  scene.problem.solver.order = order;
  scene.add_shot({30, y, 25}, {{35, y, 30}}, 12);
  const Samples trace = scene.model();
  CAPTURE(order, ny);
  CHECK(norm({trace.end() - 200, trace.end()}) < 1e-4 * norm(trace));
}

TEST_CASE("A wave that blows up stops the run", "[rtm][waves]") {
  Scene scene({11, 1, 11});
  scene.add_shot({50, 0, 40}, {{70, 0, 40}}, 0.2);
  Plan plan = scene.plan();
  plan.dt *= 1.3;
  Timetable timetable;
  CHECK_THROWS_WITH(model_survey(scene.problem, plan, scene.survey, scene.survey, timetable),
                    Catch::Contains("blew up"));
}

}  // namespace lilliput::rtm
