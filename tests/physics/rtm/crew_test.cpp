// A shot whose grid is cut between all the ranks, against the same shot on one.
#include <catch2/catch.hpp>

#include "tests/physics/rtm/scene.hpp"

namespace lilliput::rtm {
namespace {

/// Receivers run from corner to corner, so that some straddle every cut.
void require_same_bits(const Index3& shape, Physics physics, Precision precision, bool free_surface,
                       int order) {
  Scene scene(shape);
  const Grid& grid = scene.problem.earth.grid;
  scene.make_anisotropic(physics, 0.2F, 0.1F);
  scene.problem.earth.precision = precision;
  scene.problem.earth.vp =
      scene.field([](const Point& at) { return 2000 + 900 * patchwork(at, 45, 1); });
  scene.problem.earth.theta =
      scene.field([](const Point& at) { return 80 * patchwork(at, 55, 2); });
  scene.problem.solver.free_surface = free_surface;
  scene.problem.solver.order = order;
  const auto along_diagonal = [&](double fraction) {
    return Point{fraction * grid.extent(x_axis), fraction * grid.extent(y_axis),
                 fraction * grid.extent(z_axis)};
  };
  std::vector<Point> receivers;
  for (int i = 0; i <= 30; ++i) receivers.push_back(along_diagonal(i / 30.0));
  scene.add_shot(along_diagonal(0.47), receivers, 0.2);

  ImageOptions options;
  options.illumination = true;
  options.snapshots = free_surface ? SnapshotMode::recompute : SnapshotMode::disk;
  options.tolerance = free_surface ? 0 : 1e-3;
  const Samples traces = scene.model();
  const Samples image = scene.migrate(options).stack;
  REQUIRE(norm(image) > 0);

  scene.problem.crew = Group::world();
  CAPTURE(shape, physics, precision, free_surface, order);
  CHECK(misfit(scene.model(), traces) == 0);
  const Samples shared = scene.migrate(options).stack;
  if (scene.problem.crew.is_first()) CHECK(misfit(shared, image) == 0);
}

}  // namespace

TEST_CASE("Cutting a 2-D shot between ranks changes no bit", "[rtm][ranks]") {
  require_same_bits({31, 1, 37}, Physics::isotropic, Precision::fx16, false, 8);
}

TEST_CASE("Nor does it with other physics, cuts and orders", "[rtm][ranks][long]") {
  const Physics physics = GENERATE(Physics::isotropic, Physics::vti, Physics::tti);
  require_same_bits({101, 1, 13}, physics, Precision::fp32, true, 4);
  require_same_bits({5, 1, 301}, physics, Precision::fx16, true, 16);
  require_same_bits({9, 45, 7}, physics, Precision::fx16, physics == Physics::tti, 6);
}

}  // namespace lilliput::rtm
