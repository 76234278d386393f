// Migration of exact reflections, and the ways of keeping snapshots.
#include <algorithm>
#include <catch2/catch.hpp>
#include <cmath>
#include <numeric>

#include "core/error.hpp"
#include "platforms/math.hpp"
#include "tests/physics/rtm/scene.hpp"

namespace lilliput::rtm {
namespace {

constexpr int reflector_node = 18;
constexpr double reflector_depth = reflector_node * 8.0;

/// The echo from a flat mirror, on a line of receivers whose ends are tapered.
void add_reflection(Scene& scene, double source_x, double strength) {
  const Grid& grid = scene.problem.earth.grid;
  const double y = grid.extent(y_axis) / 2;
  const int count = static_cast<int>(grid.extent(x_axis) / 15);
  std::vector<Point> receivers(count);
  for (int i = 0; i < count; ++i) receivers[i] = {15 * i + 7.0, y, 13};
  scene.add_shot({source_x, y, 11}, receivers, 0.3);
  Samples& samples = scene.survey.gathers.back().samples;
  samples = scene.direct_wave({source_x, y, 2 * reflector_depth - 11});
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const std::size_t receiver = i / scene.survey.time(0).samples;
    samples[i] *=
        static_cast<float>(strength * std::sin(pi * (static_cast<double>(receiver) + 0.5) / count));
  }
}

Samples column(const Scene& scene, const Samples& image, int x) {
  const Grid& grid = scene.problem.earth.grid;
  const auto first = image.begin() + static_cast<Index>(grid.index(x, grid.shape[y_axis] / 2, 0));
  return {first, first + grid.shape[z_axis]};
}

ImageOptions keeping(SnapshotMode mode, double tolerance) {
  ImageOptions options;
  options.snapshots = mode;
  options.tolerance = tolerance;
  return options;
}

}  // namespace

TEST_CASE("A reflector is imaged at its depth, with its sign and no phase shift",
          "[rtm][migration]") {
  const double strength = GENERATE(0.2, -3e-20);
  Scene scene({51, 1, 27});
  add_reflection(scene, 250, strength);
  Samples trace = column(scene, scene.migrate({}).stack, 25);
  for (float& value : trace) value /= static_cast<float>(strength);
  CHECK(std::max_element(trace.begin(), trace.end()) - trace.begin() == reflector_node);
  CHECK(std::abs(trace[reflector_node - 1] - trace[reflector_node + 1]) <
        0.2 * trace[reflector_node]);
}

TEST_CASE("A crowd of silent receivers changes no bit of the image", "[rtm][migration]") {
  Scene scene({19, 1, 22});
  add_reflection(scene, 80, 1);
  const Samples sparse = scene.migrate({}).stack;
  Gather& gather = scene.survey.gathers.back();
  const std::vector<Point> line = gather.geometry.receivers;
  for (int copy = 0; copy < 20; ++copy)
    gather.geometry.receivers.insert(gather.geometry.receivers.end(), line.begin(), line.end());
  gather.samples.resize(21 * gather.samples.size());
  REQUIRE(norm(sparse) > 0);
  CHECK(scene.migrate({}).stack == sparse);
}

TEST_CASE("Without loss, every way of keeping snapshots gives the same bits", "[rtm][snapshots]") {
  Scene scene({19, 1, 22});
  if (GENERATE(false, true)) {
    scene.make_anisotropic(Physics::tti, 0.2F, 0.1F);
    scene.problem.earth.precision = Precision::fx16;
    scene.problem.solver.free_surface = true;
  }
  add_reflection(scene, 80, 1);
  const Samples in_memory = scene.migrate(keeping(SnapshotMode::memory, 0)).stack;
  REQUIRE(norm(in_memory) > 0);
  CHECK(scene.migrate(keeping(SnapshotMode::recompute, 0)).stack == in_memory);
  const Image on_disk = scene.migrate(keeping(SnapshotMode::disk, 0));
  CHECK(on_disk.stack == in_memory);
  CHECK(on_disk.snapshots.disk_bytes >= on_disk.snapshots.stored_bytes / 3);
}

TEST_CASE("Compression keeps the image within the tolerance", "[rtm][snapshots][long]") {
  const int ny = GENERATE(1, 37);
  Scene scene({45, ny, 35});
  scene.problem.earth.vp =
      scene.field([](const Point& at) { return 2000 + 500 * patchwork(at, 60, 1); });
  add_reflection(scene, 170, 1);
  const Image exact = scene.migrate(keeping(SnapshotMode::memory, 0));
  std::uint64_t larger = exact.snapshots.stored_bytes;
  for (const double tolerance : {1e-4, 1e-3, 1e-2, 1e-1}) {
    const Image image = scene.migrate(keeping(SnapshotMode::disk, tolerance));
    if (tolerance == 1e-3) CHECK(image.stack == scene.migrate({}).stack);
    CAPTURE(ny, tolerance);
    CHECK(misfit(image.stack, exact.stack) < tolerance);
    CHECK(image.snapshots.stored_bytes < std::exchange(larger, image.snapshots.stored_bytes));
  }
}

TEST_CASE("Differences of snapshots take fewer bytes and change no bit", "[rtm][snapshots]") {
  Scene scene({19, 1, 22});
  add_reflection(scene, 80, 1);
  const Image plain = scene.migrate(keeping(SnapshotMode::memory, 1e-4));
  const Image spilled = scene.migrate(keeping(SnapshotMode::disk, 1e-4));
  CHECK(spilled.stack == plain.stack);
  CHECK(spilled.snapshots.stored_bytes < plain.snapshots.stored_bytes);
}

TEST_CASE("A full disk stops the run with its own message", "[rtm][snapshots]") {
  Scene scene({19, 1, 22});
  add_reflection(scene, 80, 1);
  scene.disk.actual = 5 * Scratch::alignment;
  CHECK_THROWS_WITH(scene.migrate(keeping(SnapshotMode::disk, 0)), Catch::Contains("disk is full"));
}

TEST_CASE("As memory shrinks, snapshots go elsewhere and the image stays the same",
          "[rtm][snapshots][long]") {
  Scene scene({101, 1, 96});
  add_reflection(scene, 500, 1);
  scene.survey.gathers[0].time.interval *= 8;
  const ImageOptions options = keeping(SnapshotMode::automatic, 0);
  const Samples roomy = scene.migrate(options).stack;
  const auto plan = [&] {
    return plan_migration(scene.problem, options, scene.survey, scene.disk);
  };
  CHECK(plan().spilled_snapshots == 0);
  for (const double fraction : {0.5, 0.1}) {
    scene.problem.solver.memory.reset();
    scene.problem.solver.memory =
        static_cast<std::size_t>(fraction * static_cast<double>(plan().device_bytes));
    CHECK(plan().device_bytes <= *scene.problem.solver.memory);
    CHECK(scene.migrate(options).stack == roomy);
  }
}

TEST_CASE("Images by offset add up to the stack", "[rtm][migration]") {
  Scene scene({25, 1, 22});
  add_reflection(scene, 60, 1);
  ImageOptions options = keeping(GENERATE(SnapshotMode::disk, SnapshotMode::recompute), 0);
  const Samples plain = scene.migrate(options).stack;
  options.offsets = {0, 70, 500, 900};
  const Image image = scene.migrate(options);
  REQUIRE(image.by_offset.size() == 3);
  Samples sum = image.by_offset[0];
  std::transform(sum.begin(), sum.end(), image.by_offset[1].begin(), sum.begin(), std::plus<>());
  CHECK(misfit(sum, plain) < 1e-4);
  CHECK(misfit(image.by_offset[0], plain) > 0.1);
  CHECK(norm(image.by_offset[2]) == 0);
  options.offsets = {0, 70};
  CHECK(misfit(scene.migrate(options).stack, plain) < 1e-4);
}

TEST_CASE("Divided by the illumination, the image is that of any source strength",
          "[rtm][migration]") {
  Scene scene({25, 1, 22});
  add_reflection(scene, 120, 1);
  ImageOptions options;
  const Samples plain = column(scene, scene.migrate(options).stack, 12);
  options.illumination = true;
  const Samples weak = scene.migrate(options).stack;
  const Samples lit = column(scene, weak, 12);
  // In 2-D, the energy of a source falls as 1 / distance.
  const auto gain = [&](int z) { return lit[z] / plain[z] / (8 * z - 11.0); };
  CHECK(gain(reflector_node) == Approx(gain(10)).epsilon(0.05));
  for (float& value : scene.problem.wavelet.samples) value *= 1024;
  for (float& value : scene.survey.gathers[0].samples) value *= 1024;
  CHECK(misfit(scene.migrate(options).stack, weak) < 1e-5);
}

TEST_CASE("The default imaging interval loses nothing", "[rtm][migration]") {
  Scene scene({25, 1, 22});
  add_reflection(scene, 120, 1);
  ImageOptions options = keeping(SnapshotMode::memory, 0);
  const Samples sparse = scene.migrate(options).stack;
  options.interval = 1e-9;
  CHECK(misfit(sparse, scene.migrate(options).stack) < 0.005);
}

TEST_CASE("A maximum frequency broadens the image and keeps its depth", "[rtm][migration]") {
  Scene scene({51, 1, 27});
  add_reflection(scene, 250, 1);
  ImageOptions options;
  const Samples sharp = column(scene, scene.migrate(options).stack, 25);
  options.max_frequency = 24;
  const Samples broad = column(scene, scene.migrate(options).stack, 25);
  CHECK(std::max_element(broad.begin(), broad.end()) - broad.begin() == reflector_node);
  CHECK(broad[reflector_node + 1] / broad[reflector_node] >
        1.3 * sharp[reflector_node + 1] / sharp[reflector_node]);
}

}  // namespace lilliput::rtm
