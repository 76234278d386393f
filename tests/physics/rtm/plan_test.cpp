// What the plan refuses, and what it foresees.
#include <catch2/catch.hpp>
#include <cmath>
#include <limits>

#include "core/error.hpp"
#include "physics/rtm/sizes.hpp"
#include "platforms/side_by_side.hpp"
#include "tests/physics/rtm/scene.hpp"

namespace lilliput::rtm {

using Catch::Contains;

TEST_CASE("A bad job is refused with its key and its cause", "[rtm][plan]") {
  Scene scene({11, 1, 9});
  scene.add_shot({50, 0, 30}, {{70, 0, 30}}, 0.2);
  EarthModel& earth = scene.problem.earth;
  SolverOptions& solver = scene.problem.solver;
  ImageOptions image;
  earth.vp = scene.field([](const Point&) { return 2000; });
  const auto refused = [&](const std::string& key, const std::string& cause) {
    CHECK_THROWS_WITH(plan_migration(scene.problem, image, scene.survey, scene.disk),
                      Catch::StartsWith(key + ":") && Contains(cause));
  };

  SECTION("speeds") {
    earth.vp.values[21] = std::numeric_limits<float>::quiet_NaN();
    refused("model.vp", "node [2, 3], which is not finite");
    earth.vp.values[21] = 0;
    refused("model.vp", "positive");
    earth.vp.values[21] = 2.5F;
    refused("model.vp", "km/s");
    earth.vp.values.pop_back();
    refused("model.vp", "98 values");
  }
  SECTION("anisotropy in percent") {
    scene.make_anisotropic(Physics::vti, 20, 0);
    refused("model.epsilon", "percent");
  }
  SECTION("order") {
    solver.order = GENERATE(2, 7, 18);
    refused("solver.order", "4 to 16");
  }
  SECTION("time step") {
    solver.dt = 0.003;
    refused("solver.dt", "unstable");
    solver.dt = 1e-12;
    refused("solver.dt", "steps");
  }
  SECTION("wavelet") {
    scene.problem.wavelet = ricker(40, 0.05);
    refused("model.spacing", "points per wavelength");
    image.max_frequency = 60;
    CHECK_NOTHROW(plan_migration(scene.problem, image, scene.survey, scene.disk));
    scene.problem.wavelet = ricker(20, 100);
    refused("source.delay", "seconds");
  }
  SECTION("memory") {
    solver.memory = 1000;
    refused("model", "solver.aperture");
  }
  SECTION("disk") {
    image.snapshots = SnapshotMode::disk;
    scene.disk.claimed = 1000;
    refused("image.snapshots", "do not fit");
  }
  SECTION("offsets") {
    image.offsets = {0, 100, 100};
    refused("image.offsets", "rise");
  }
}

TEST_CASE("The plan has the textbook limit for the step, and the Ricker wavelet's band",
          "[rtm][plan]") {
  Scene scene({11, 11, 11}, {10, 10, 10});
  scene.problem.solver.order = 4;
  scene.add_shot({50, 50, 50}, {{70, 50, 50}}, 2);
  const Plan plan = scene.plan();
  CHECK(plan.stable_dt * Scene::speed / 10 == Approx(0.5).epsilon(0.002));
  // Its energy is distributed as chi-squared with 5 degrees of freedom in (2 f / peak)^2.
  CHECK(plan.top_frequency == Approx(Scene::frequency * std::sqrt(15.086) / 2).epsilon(0.005));
  REQUIRE(plan.warnings.size() == 1);
  CHECK_THAT(plan.warnings[0], Contains("disperse"));
}

TEST_CASE("The plan says where it has lowered delta", "[rtm][plan]") {
  Scene scene({11, 1, 9});
  scene.add_shot({50, 0, 30}, {{70, 0, 30}}, 0.1);
  scene.make_anisotropic(Physics::vti, 0.1F, 0.1F);
  CHECK(scene.plan().warnings.empty());
  scene.problem.earth.delta =
      scene.field([](const Point& at) { return at[x_axis] < 15 ? 0.2 : 0; });
  CHECK_THAT(scene.plan().warnings.at(0), Contains("above epsilon at 18 of 99 nodes"));
}

TEST_CASE("No more shots run side by side than a rank's share of all nodes' work", "[rtm][plan]") {
  Scene scene({11, 1, 9});
  for (int shot = 0; shot < 4; ++shot) scene.add_shot({50, 0, 30}, {{70, 0, 30}}, 0.1);
  scene.problem.solver.shots_at_once = 4;
  const int crews = scene.problem.crews = GENERATE(1, 2, 4);
  CHECK(scene.plan().shots_at_once == std::min(4 / crews, SideBySide::most_workers()));
}

TEST_CASE("fx16 saves over 40% of a 3-D model's memory", "[rtm][precision]") {
  Scene scene({200, 200, 200});
  scene.add_shot({1000, 900, 800}, {{1000, 900, 0}}, 2);
  const Domain domain(scene.problem, scene.plan(), scene.survey.geometry(0), 2);
  const auto full = static_cast<double>(medium_bytes(domain, scene.problem.earth));
  scene.problem.earth.precision = Precision::fx16;
  CHECK(static_cast<double>(medium_bytes(domain, scene.problem.earth)) < 0.6 * full);
}

}  // namespace lilliput::rtm
