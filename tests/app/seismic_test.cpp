#include <algorithm>
#include <filesystem>

#include "tests/app/seismic_scene.hpp"

namespace lilliput::test {
namespace {

using Catch::Contains;
using Scene = SeismicScene;

/// In metres, from a parabola through the middle trace's largest value below the sources.
double peak_depth(const std::vector<float>& image) {
  const float* trace = &image[Scene::nx / 2 * Scene::nz];
  const float* peak = std::max_element(trace + 10, trace + Scene::nz - 1);
  return 10 * (peak - trace + 0.5 * (peak[-1] - peak[1]) / (peak[-1] - 2 * peak[0] + peak[1]));
}

std::size_t files_in(const Sandbox& box) {
  return std::distance(std::filesystem::directory_iterator(box.path()), {});
}

TEST_CASE_METHOD(Scene, "A modelled survey migrates to its reflector's depth", "[seismic]") {
  CHECK_THAT(run("model job.toml"),
             Contains("3 shots, 93 traces") && Contains("Where the time went"));
  CHECK(peak_depth(migrated()) == Approx(245).margin(3));
  CHECK(io::hdf5::Reader(box / "image.h5").numbers("/image", "spacing") ==
        std::vector<double>{10, 10});
  CHECK_THAT(box.read("image.h5"), Contains(job) && Contains("model.vp=2000"));
  CHECK_THAT(box.read("image.xdmf"), Contains("Dimensions=\"61 41\">image.h5:/image<"));
  CHECK_THAT(box.read("image.png"), Catch::StartsWith("\x89PNG"));
  CHECK(files_in(box) == 6);
}

TEST_CASE_METHOD(Scene, "Physics, surface, precision and snapshots work in combination",
                 "[seismic][long]") {
  const std::string physics = GENERATE(
      set({"model.physics=isotropic"}),
      set({"model.physics=vti", "model.epsilon=0.15", "model.delta=0.05", "solver.order=12"}),
      set({"model.physics=tti", "model.epsilon=0.15", "model.delta=0.05", "model.theta=25"}));
  const std::string surface = GENERATE("false", "true");
  const std::string medium =
      physics + set({"solver.free_surface=" + surface, "image.illumination=true"});
  CAPTURE(medium);
  run("model job.toml" + medium);
  const std::vector<float> exact = migrated(medium + set({"image.tolerance=0"}));
  CHECK(peak_depth(exact) == Approx(245).margin(6));
  for (const auto& [precision, snapshots] :
       {std::pair{"fx16", "recompute"}, {"fp16n", "disk"}, {"fp16", "memory"}}) {
    CAPTURE(precision, snapshots);
    const std::string options = set(
        {std::string("model.precision=") + precision, std::string("image.snapshots=") + snapshots});
    CHECK(relative_difference(migrated(medium + options), exact) < 0.01);
  }
  CHECK(files_in(box) == 6);
}

TEST_CASE_METHOD(Scene, "Shots split among files, jobs or offsets add up to one image",
                 "[seismic][long]") {
  run("model job.toml");
  const std::string lossless = set({"image.tolerance=0"});
  const std::vector<float> whole = migrated(lossless);

  run("model job.toml" + set({"data.records=[1, 3]", "data.shots=part-a.sgy"}));
  run("model job.toml" + set({"data.records=2", "data.shots=part-b.su"}));
  CHECK((migrated(lossless + set({"data.shots=part-*"})) == whole));

  std::vector<float> sum = migrated(lossless + set({"data.records={first=2}"}));
  const std::vector<float> rest = migrated(lossless + set({"data.records=1"}));
  for (std::size_t n = 0; n < sum.size(); ++n) sum[n] += rest[n];
  CHECK(relative_difference(sum, whole) < 1e-6);

  migrated(lossless + set({"image.offsets=[0, 150, 1000]"}));
  run("plot image.h5:/gathers -o gathers.png");
  const std::vector<float> gathers = image("/gathers");
  for (std::size_t n = 0; n < sum.size(); ++n) sum[n] = gathers[n] + gathers[sum.size() + n];
  CHECK(relative_difference(sum, whole) < 1e-4);
}

TEST_CASE_METHOD(Scene, "A grid chosen from the band gives the image of the model's own",
                 "[seismic][long]") {
  const std::string low = set({"source.frequency=11", "source.delay=0.11", "image.laplacian=false",
                               "image.depth_mute=100"});
  run("model job.toml" + low);
  const std::vector<float> fine = migrated(low);
  CHECK_THAT(run("migrate job.toml --dry-run --set solver.spacing=auto" + low),
             Contains("gives 0.2"));
  CHECK(relative_difference(migrated(low + set({"solver.spacing=auto"})), fine) < 0.05);

  const std::string high = set({"source.frequency=40", "survey.sample_interval=0.002"});
  CHECK_THAT(refusal("model job.toml" + high), Contains("points per wavelength"));
  run("model job.toml --set solver.spacing=auto" + high);
}

TEST_CASE_METHOD(Scene, "Mutes clear the shallow image and leave the deep one", "[seismic][long]") {
  run("model job.toml");
  const std::vector<float> plain = migrated();
  const std::vector<float> muted = migrated(set({"image.depth_mute=150"}));
  const int trace = nx / 2 * nz;
  CHECK((plain[trace + 11] != 0 && muted[trace + 11] == 0));
  CHECK(muted[trace + 15] == plain[trace + 15]);

  CHECK_THAT(refusal("migrate job.toml --set image.interval=4"), Contains("in seconds"));
  const std::vector<float> direct = migrated(set({"image.direct_mute={speed=2000, time=-1}"}));
  CHECK(std::abs(direct[trace + 2]) > 100 * std::abs(plain[trace + 2]));
}

TEST_CASE_METHOD(Scene, "A 3-D survey gives one image wherever it lies on the map",
                 "[seismic][long]") {
  const std::string cube =
      set({"model.vp=2000", "model.shape=[21, 17, 15]", "model.spacing=[10, 10, 10]",
           "survey.duration=0.25", "survey.moving_receivers=true", "data.drop_outside=true",
           "image.direct_mute={speed=2000, time=-1}"});
  const std::string here =
      cube +
      set({"survey.sources=[[100, 50, 20]]",
           "survey.receivers={first=[0, 0, 30], step=[[50, 0, 0], [0, 25, 0]], count=[4, 3]}"});
  run("model job.toml" + here);
  run("migrate job.toml" + here);
  const std::vector<float> local = image();

  // Turned by the angle whose cosine is 0.8, with the top 500 m above the datum.
  const std::string there =
      cube + set({"model.origin=[612345, 7012345, -500]", "model.rotation=36.86989764584402",
                  "survey.sources=[[612395, 7012445, -480]]",
                  "survey.receivers={first=[0, 0, -470], step=[[40, 30, 0], [-15, 20, 0]], "
                  "count=[4, 3]}"});
  CHECK_THAT(run("model job.toml" + there), Contains("9 traces; left out: 3 outside"));
  run("migrate job.toml" + there);
  CHECK(relative_difference(image(), local) < 1e-3);

  run("migrate job.toml" + there + set({"image.output=image.sgy", "image.first_inline=100"}));
  const std::string file = box.read("image.sgy");
  const Bytes trace{file.substr(3600 + (2 * 17 + 1) * (240 + 4 * 15))};
  CHECK(Bytes{file}.get(3217, 2) == 10000);
  CHECK(std::vector{trace.get(189, 4), trace.get(193, 4), trace.get(181, 4), trace.get(185, 4),
                    trace.get(109, 2)} ==
        std::vector<std::int64_t>{102, 2, 61235500, 701236500, -500});
  CHECK(trace.get(241 + 4 * 7, 4) == bits_of<std::int32_t>(image()[(2 * 17 + 1) * 15 + 7]));

  for (const std::string name : {"image.sgy", "image.h5"}) {
    run("plot " + name + " --slice 100,50,-450 -o cut.png");
    CHECK_THAT(refusal("plot " + name + " --slice 100,50,50"), Contains("-500 to -360"));
  }
}

TEST_CASE_METHOD(Scene, "Geometry is found at the bytes that the job names", "[seismic][long]") {
  run("model job.toml");
  const std::vector<float> standard = migrated();
  Bytes file{box.read("shots.sgy")};
  for (std::size_t at = 3600; at < file.text.size(); at += 240 + 4 * 126) {
    file.put(at + 201, 4, file.get(at + 81, 4)).put(at + 81, 4, -1000);
  }
  box.write("shots.sgy", file.text);
  CHECK_THAT(refusal("migrate job.toml"), Contains("trace 1") && Contains("outside"));
  CHECK((migrated(set({"data.headers.receiver_x=201"})) == standard));
}

TEST_CASE_METHOD(Scene, "No output replaces an input or someone else's traces", "[seismic]") {
  const std::string field = file_header(2).text + trace_of({1, 2}).put(81, 4, 50).text;
  box.write("shots.sgy", field);
  std::filesystem::create_symlink("vp.bin", box / "link.png");
  CHECK_THAT(refusal("model job.toml"), Contains("Lilliput did not write"));
  CHECK_THAT(refusal("model job.toml --set data.shots=./vp.bin"), Contains("overwrite the input"));
  CHECK_THAT(refusal("model job.toml --set data.shots=job.toml"), Contains("overwrite the input"));
  CHECK_THAT(refusal("model job.toml --set data.shots=absent/a.sgy"), Contains("cannot write"));
  const std::string migrate = "migrate job.toml --set source.delay=0 --set image.output=";
  CHECK_THAT(refusal(migrate + "shots.sgy"), Contains("overwrite the input"));
  CHECK_THAT(refusal(migrate + "link.h5"), Contains("overwrite the input vp.bin"));
  CHECK_THAT(refusal("plot vp.bin --shape 61,41 -o link.png"), Contains("name of its own"));
  CHECK_THAT(refusal("plot job.toml -o link.png"), Contains("input"));
  CHECK(box.read("shots.sgy") == field);
  CHECK(box.read("vp.bin").size() == 4 * nx * nz);
  CHECK(files_in(box) == 4);
}

TEST_CASE_METHOD(Scene, "A dry run prints the plan, finds mistakes and writes nothing",
                 "[seismic]") {
  CHECK_THAT(run("model job.toml --dry-run"), Contains("61 x 41 nodes") &&
                                                  Contains("points per wavelength") &&
                                                  Contains("memory") && Contains("about"));
  box.write("job.toml", std::string(job) + "[solver]\ndt = 0.004\n");
  CHECK_THAT(refusal("model job.toml --dry-run"),
             Contains("job.toml:19:6") && Contains("unstable"));
  CHECK(files_in(box) == 2);
}

TEST_CASE_METHOD(Scene, "Inspect and plot read what model writes", "[seismic][long]") {
  run("model job.toml");
  CHECK_THAT(run("inspect --text shots.sgy"), Contains("93, of 126 samples") &&
                                                  Contains("200 to 400 m") &&
                                                  Contains("C40 END TEXTUAL HEADER"));
  run("plot shots.sgy");
  run("plot shots.sgy --record 3 -o third.png");
  CHECK((box.read("shots.png") != box.read("third.png")));
  CHECK_THAT(refusal("plot shots.sgy --record 4"), Contains("from 1 to 3"));
  CHECK_THAT(refusal("plot vp.bin"), Contains("--shape"));
  CHECK_THAT(run("plot job.toml"), Contains("job.png"));
}

TEST_CASE_METHOD(Scene, "The demo keeps out of a folder that is not its own", "[seismic]") {
  std::filesystem::create_directory(box / "rtm");
  box.write("rtm/job.toml", "mine");
  CHECK_THAT(refusal("demo rtm -o ."), Contains("did not make"));
  CHECK(box.read("rtm/job.toml") == "mine");
}

}  // namespace
}  // namespace lilliput::test
