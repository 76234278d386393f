// Models that no rank may hold whole, and very long traces.
#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "io/segy/reader.hpp"
#include "platforms/byte_order.hpp"
#include "tests/app/seismic_scene.hpp"

namespace lilliput::test {
namespace {

/// The most bytes that any process of a command held. It must succeed.
double peak_memory(const SeismicScene& scene, const std::string& command,
                   const std::string& prefix) {
  const pid_t child = fork();
  if (child == 0) _exit(scene.attempt(command, prefix).status);
  int status = -1;
  rusage usage{};
  wait4(child, &status, 0, &usage);
  INFO(command << "\n" << scene.box.read("../err"));
  REQUIRE(status == 0);
  return 1024.0 * static_cast<double>(usage.ru_maxrss);
}

/// Water over rock whose speed varies along every axis, 128 nodes wide and deep. Gives the settings
/// for one shot that stays near the start of it, across the edge of a slab.
std::string write_long_model(const SeismicScene& scene, int nx) {
  constexpr int side = 128;
  std::ofstream file(scene.box / "long.bin", std::ios::binary);
  std::vector<float> row(side);
  for (int column = 0; column < nx * side; ++column) {
    for (int z = 0; z < side; ++z)
      row[z] = static_cast<float>(z < 4 ? 1900 : 2000 + z + column % side + column / side % 50);
    encode(row.data(), row.data(), row.size(), ByteOrder::little);
    file.write(reinterpret_cast<const char*>(row.data()), side * sizeof(float));
  }
  return SeismicScene::set(
      {"model.vp=long.bin", fmt::format("model.shape=[{}, {}, {}]", nx, side, side),
       "model.spacing=[10, 10, 10]", "survey.sources=[[640, 300, 20]]",
       "survey.receivers=[[600, 310, 20], [700, 290, 20]]", "survey.duration=0.15",
       "source.frequency=12", "image.direct_mute={speed=9000, time=0}", "image.water_mute=1950",
       "image.illumination=true", "image.offsets=[0, 50]"});
}

TEST_CASE("Ranks that share shots take no more memory for a larger model",
          "[seismic][size][long]") {
  const SeismicScene scene;
  const std::string grid = GENERATE("", " --set solver.spacing=auto");
  const auto peaks = [&](int nx) {
    const std::string job = " job.toml" + write_long_model(scene, nx) + grid;
    const std::string split = job + " --set solver.ranks_per_shot=2";
    const std::array result{peak_memory(scene, "model" + split, on_ranks(2)),
                            peak_memory(scene, "migrate" + split, on_ranks(2))};
    if (nx > 1000) return result;
    const std::vector<float> image = scene.image();
    const std::vector<float> gathers = scene.image("/gathers");
    CHECK(*std::max_element(gathers.begin(), gathers.end()) > 0);
    scene.run("model" + job);
    scene.run("migrate" + job);
    CHECK((scene.image() == image && scene.image("/gathers") == gathers));
    return result;
  };
  const auto large = peaks(1500);
  const auto small = peaks(300);
  constexpr double added_to_model = 1200.0 * 128 * 128 * sizeof(float);
  CHECK(large[0] - small[0] < added_to_model / 5);
  CHECK(large[1] - small[1] < added_to_model / 5);
}

TEST_CASE("Ranks share the benchmark's shot", "[seismic][size][long]") {
  CHECK_THAT(SeismicScene().run("bench shot --size 40", on_ranks(2)),
             Catch::Contains("in 2 x 1 x 1 parts") && Catch::Contains("waiting"));
}

TEST_CASE("Traces of over 32,767 samples are modelled and migrated", "[seismic][size][long]") {
  const SeismicScene scene;
  scene.run("model job.toml");
  const std::vector<float> expected = scene.migrated();
  const std::size_t samples = GENERATE(40001, 100001);
  scene.run(fmt::format("model job.toml --set survey.sample_interval={}",
                        0.5 / static_cast<double>(samples - 1)));
  CHECK(io::segy::read_layout(scene.box / "shots.sgy").samples == samples);
  CHECK(relative_difference(scene.migrated(), expected) < 0.01);
}

}  // namespace
}  // namespace lilliput::test
