// VTI and TTI modelling, and 16-bit earth models.
#include <algorithm>
#include <catch2/catch.hpp>
#include <cmath>
#include <numeric>

#include "platforms/math.hpp"
#include "tests/physics/rtm/scene.hpp"

namespace lilliput::rtm {
namespace {

/// An elliptic medium is an isotropic one, stretched across its axis. The source is spread over
/// that stretch too.
Samples elliptic_wave(const Scene& scene) {
  const EarthModel& earth = scene.problem.earth;
  const double theta = earth.theta.uniform * pi / 180;
  const double phi = earth.phi.uniform * pi / 180;
  const Point axis{std::sin(theta) * std::cos(phi), std::sin(theta) * std::sin(phi),
                   std::cos(theta)};
  const double stretch = std::sqrt(1 + 2.0 * earth.epsilon.uniform);
  const ShotGeometry shot = scene.survey.geometry(0);
  Samples all;
  for (const Point& receiver : shot.receivers) {
    double along = 0;
    for (int i = 0; i < 3; ++i) along += axis[i] * (receiver[i] - shot.source[i]);
    const double across = std::sqrt(std::pow(distance(receiver, shot.source), 2) - along * along);
    for (const float value : scene.green(std::hypot(along, across / stretch))) {
      all.push_back(static_cast<float>(value / std::pow(stretch, earth.grid.dimensions - 1)));
    }
  }
  return all;
}

void roughen(Scene& scene) {
  EarthModel& earth = scene.problem.earth;
  const auto patches = [&](double low, double high, int seed) {
    return scene.field(
        [=](const Point& at) { return low + (high - low) * patchwork(at, 37 + 6 * seed, seed); });
  };
  earth.vp = patches(2000, 3500, 1);
  earth.epsilon = patches(0, 0.35, 2);
  earth.delta = patches(-0.1, 0.25, 3);
  earth.theta = patches(-85, 85, 4);
  earth.phi = patches(0, 360, 5);
}

}  // namespace

TEST_CASE("Elliptic media give the stretched Green's function", "[rtm][anisotropy]") {
  Scene scene({27, 1, 31});
  scene.make_anisotropic(GENERATE(Physics::vti, Physics::tti), 0.25F, 0.25F);
  scene.add_shot({128.1, 0, 121.7}, {{201.3, 0, 160.9}, {70.7, 0, 168}, {131, 0, 52}}, 0.15);
  CHECK(misfit(scene.model(), elliptic_wave(scene)) < 0.01);
}

TEST_CASE("Elliptic media do so in 3-D too", "[rtm][anisotropy][long]") {
  Scene scene({25, 27, 29});
  scene.make_anisotropic(GENERATE(Physics::vti, Physics::tti), 0.25F, 0.25F);
  scene.add_shot({118.1, 113, 111.7}, {{181.3, 130, 140.9}, {90.7, 61, 150}, {111, 150, 52}}, 0.15);
  CHECK(misfit(scene.model(), elliptic_wave(scene)) < 0.01);
}

TEST_CASE("A 3-D TTI medium with a vertical axis acts as VTI", "[rtm][anisotropy][long]") {
  Scene scene({9, 8, 10}, {6, 5, 5});
  scene.problem.solver.order = GENERATE(4, 6, 8, 12, 16);
  scene.problem.solver.free_surface = true;
  scene.problem.earth.precision = GENERATE(Precision::fp32, Precision::fx16);
  scene.make_anisotropic(Physics::vti, 0.2F, 0.15F);
  scene.add_shot({11, 9, 12}, {{40, 28, 33}}, 0.11);
  const Samples vertical = scene.model();
  scene.problem.earth.physics = Physics::tti;
  CAPTURE(scene.problem.solver.order);
  CHECK(misfit(scene.model(), vertical) < 0.003);
}

TEST_CASE("A TTI medium gives the same traces with x and z swapped", "[rtm][anisotropy][long]") {
  const int order = GENERATE(4, 8, 12, 16);
  const auto traces = [&](bool swapped) {
    const auto at = [&](double x, double z) { return swapped ? Point{z, 0, x} : Point{x, 0, z}; };
    Scene scene(swapped ? Index3{20, 1, 1300} : Index3{1300, 1, 20}, {8, 8, 8});
    scene.problem.solver.order = order;
    scene.make_anisotropic(Physics::tti, 0.2F, 0.1F);
    scene.problem.earth.theta = scene.field([&](const Point& point) {
      const double theta = 50 * std::sin(point[swapped ? z_axis : x_axis] / 200);
      return swapped ? 90 - theta : theta;
    });
    scene.add_shot(at(5100, 70), {at(5350, 90), at(4900, 60), at(10, 70), at(10380, 70)}, 0.25);
    return scene.model();
  };
  CAPTURE(order);
  CHECK(misfit(traces(true), traces(false)) < 1e-3);
}

TEST_CASE("Without anisotropy the tilt has no effect", "[rtm][anisotropy]") {
  Scene scene({15, 1, 17});
  scene.problem.solver.free_surface = GENERATE(false, true);
  scene.add_shot({33, 0, 21}, {{101, 0, 90}}, 0.18);
  const Samples isotropic = scene.model();
  scene.make_anisotropic(Physics::tti, 0, 0);
  scene.problem.earth.theta =
      scene.field([](const Point& at) { return 170 * patchwork(at, 30, 1); });
  CHECK(misfit(scene.model(), isotropic) < 1e-3);
}

TEST_CASE("Along and across its axis, an anelliptic medium has Thomsen's speeds",
          "[rtm][anisotropy][long]") {
  Scene scene({81, 1, 81}, {8, 8, 8});
  scene.make_anisotropic(Physics::tti, 0.22F, 0.05F);
  const double along = 240;
  const double across = along * 1.2;
  const double cosine = std::sqrt(0.75);
  scene.add_shot(
      {320, 0, 320},
      {{320 + along / 2, 0, 320 + along * cosine}, {320 + across * cosine, 0, 320 - across / 2}},
      0.26);
  const Samples traces = scene.model();
  const Samples expected = scene.green(along);
  for (const auto first : {traces.begin(), traces.begin() + static_cast<Index>(expected.size())}) {
    const Samples trace(first, first + static_cast<Index>(expected.size()));
    const double likeness = std::inner_product(trace.begin(), trace.end(), expected.begin(), 0.0) /
                            norm(trace) / norm(expected);
    CHECK(likeness > 0.995);
  }
}

TEST_CASE("The source leaves no shear artefact", "[rtm][anisotropy][long]") {
  Scene scene({61, 1, 61}, {8, 8, 8});
  scene.make_anisotropic(GENERATE(Physics::vti, Physics::tti), 0.25F, 0.1F);
  scene.add_shot({240, 0, 240}, {{340, 0, 340}, {240, 0, 380}, {100, 0, 240}, {300, 0, 110}}, 1.0);
  const Samples traces = scene.model();
  const auto length = static_cast<Index>(traces.size() / 4);
  for (auto trace = traces.begin(); trace != traces.end(); trace += length) {
    CHECK(norm({trace + length / 4, trace + length}) < 0.05 * norm({trace, trace + length}));
  }
}

TEST_CASE("Jumps in every parameter stay stable, in every precision", "[rtm][anisotropy][long]") {
  Scene scene({25, 1, 23});
  scene.problem.earth.physics = GENERATE(Physics::vti, Physics::tti);
  scene.problem.earth.precision =
      GENERATE(Precision::fp32, Precision::fx16, Precision::fp16, Precision::fp16n);
  scene.problem.solver.free_surface = GENERATE(false, true);
  roughen(scene);
  scene.add_shot({120, 0, 90}, {{170, 0, 60}}, 16);
  CHECK(scene.plan().earth.clamped_cells > 0);
  CAPTURE(scene.problem.earth.physics, scene.problem.earth.precision,
          scene.problem.solver.free_surface);
  const Samples trace = scene.model();
  const auto quarter = static_cast<Index>(trace.size() / 4);
  CHECK(norm({trace.end() - quarter, trace.end()}) <
        1.2 * norm({trace.begin() + quarter, trace.begin() + 2 * quarter}));
}

TEST_CASE("16-bit models change the traces a little, and fx16 least", "[rtm][precision]") {
  const auto [physics, ny] =
      GENERATE(std::pair{Physics::isotropic, 5}, std::pair{Physics::isotropic, 1},
               std::pair{Physics::vti, 1}, std::pair{Physics::tti, 1});
  Scene scene({14, ny, 13});
  scene.problem.earth.physics = physics;
  scene.problem.solver.free_surface = true;
  roughen(scene);
  scene.add_shot({22, 0, 30}, {{110, 0, 80}, {100, 0, 20}}, 0.1);
  const Samples exact = scene.model();
  const auto error = [&](Precision precision) {
    scene.problem.earth.precision = precision;
    return misfit(scene.model(), exact);
  };
  const double fixed = error(Precision::fx16);
  const double normalised = error(Precision::fp16n);
  const double half = error(Precision::fp16);
  CHECK(fixed > 0);
  CHECK(fixed < 1e-4);
  CHECK(fixed < std::min(normalised, half));
  CHECK(normalised < 1e-3);
  CHECK(half < 2e-3);
}

}  // namespace lilliput::rtm
