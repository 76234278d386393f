// Ranks, stops, crashes and full disks.
#include <fmt/format.h>

#include <filesystem>
#include <random>

#include "core/runtime.hpp"
#include "core/timetable.hpp"
#include "tests/app/seismic_scene.hpp"

namespace lilliput::test {
namespace {

using Catch::Contains;

/// A job of about a second, with its uninterrupted result.
class LongJob : public SeismicScene {
 public:
  explicit LongJob(const std::string& verb)
      : output(verb == "model" ? "shots.sgy" : "image.h5"),
        checkpoint(box / (output + ".checkpoint")) {
    const std::string survey =
        set({"survey.sources={first=[20, 20], step=[4, 0], count=120}", "image.illumination=true",
             "image.offsets=[0, 200, 600]", "solver.shots_at_once=3"});
    command = verb + " job.toml" + survey +
              (verb == "model" ? "" : set({"data.records={first=1, step=4}"}));
    if (verb != "model") run("model job.toml" + survey);
    const Stopwatch clock;
    run(command);
    seconds = clock.seconds();
    expected = box.read(output);
    remove(box / output);
  }

  [[nodiscard]] bool is_whole() const {
    return box.read(output) == expected && !exists(checkpoint);
  }

  [[nodiscard]] static std::string signal_after(const char* signal, double delay) {
    return fmt::format("OMP_NUM_THREADS=1 timeout --foreground --preserve-status -s {} {:.3f}",
                       signal, delay);
  }

  /// Leaves a checkpoint with some shots in it, however fast or busy the machine is.
  void stop_midway(const std::string& prefix = "") const {
    double limit = (prefix.empty() ? 0.3 : 0.6) + seconds / 4;  // a launcher takes time to start
    for (int attempt_number = 0; attempt_number < 40; ++attempt_number) {
      remove(box / output);
      const Outcome outcome = attempt(fmt::format("{} --max-time {}", command, limit), prefix);
      REQUIRE((outcome.status == 0 || outcome.status == 3));
      if (outcome.status == 3 && outcome.err.find("Stopped after") != std::string::npos &&
          outcome.err.find("after 0 ") == std::string::npos)
        return;
      limit += outcome.status == 0 ? -seconds / 5 : seconds / 4;
    }
    FAIL("no time limit stopped the job midway");
  }

  std::string output;
  std::filesystem::path checkpoint;
  std::string command;
  std::string expected;
  double seconds = 0;
};

/// The end of a prefix that kills the program once the first rank has saved this shot.
std::string kill_at(const SeismicScene& scene, const std::string& output, int shot) {
  scene.box.write("killer", fmt::format(R"("$@" &
while [ ! -e {0}.checkpoint/shot-{1}-0.h5 ] && [ ! -e {0} ] && kill -0 $!; do sleep 0.002; done
kill -9 $!; wait $!)",
                                        output, shot));
  return " sh killer";
}

TEST_CASE("Any number of ranks gives the same bytes", "[seismic][batch][long]") {
  const SeismicScene scene;
  const std::string survey =
      SeismicScene::set({"survey.sources.count=5", "survey.sources.step=[70, 9]",
                         "image.illumination=true", "image.offsets=[0, 200, 600]"});
  for (const auto& [verb, output] : {std::pair{"model", "shots.sgy"}, {"migrate", "image.h5"}}) {
    const std::string command = verb + (" job.toml" + survey);
    scene.run(command);
    const std::string alone = scene.box.read(output);
    for (const int ranks : {2, 3, 4}) {
      CAPTURE(verb, ranks);
      remove(scene.box / output);
      scene.run(command, on_ranks(ranks));
      CHECK((scene.box.read(output) == alone));
    }
  }
}

TEST_CASE("Shots side by side give the same bytes, across a stop too", "[seismic][batch][long]") {
  const LongJob job(GENERATE("model", "migrate"));
  const std::string threads = "OMP_WAIT_POLICY=passive OMP_NUM_THREADS=4";
  job.stop_midway();
  CHECK_THAT(job.run(job.command + " --resume", threads), Contains("3 shots, side by side"));
  CHECK(job.is_whole());

  remove(job.box / job.output);
  const int status =
      job.attempt(fmt::format("{} --max-time {}", job.command, 0.3 + job.seconds / 8), threads)
          .status;
  CHECK((status == 0 || status == 3));
  job.run(job.command + " --resume", on_ranks(2) + " env " + threads);
  CHECK(job.is_whole());
}

TEST_CASE("Shots share the threads if memory holds too few to keep them busy",
          "[seismic][batch][long]") {
  if (back_end_name() == "CUDA") return;
  const auto plan = [](const std::string& options) {
    return SeismicScene().run(
        "model job.toml --dry-run" + options +
            SeismicScene::set({"model.vp=2000", "model.shape=[600, 600]", "survey.duration=8",
                               "survey.sources={first=[20, 20], step=[4, 0], count=64}"}),
        "OMP_WAIT_POLICY=passive OMP_NUM_THREADS=64");
  };
  CHECK_THAT(plan(""), Contains("64 shots, side by side"));
  const std::string tight = " --set solver.memory_gib=0.04";
  CHECK_THAT(plan(tight), !Contains("side by side"));
  CHECK_THAT(plan(tight + " --set solver.shots_at_once=64"), Contains("side by side"));
}

TEST_CASE("Crews that share a grid give the same values, across a stop too",
          "[seismic][batch][long]") {
  const SeismicScene scene;
  const std::string survey = SeismicScene::set(
      {"survey.sources.count=5", "survey.sources.step=[70, 9]", "image.offsets=[0, 200, 600]"});
  const std::string split = survey + " --set solver.ranks_per_shot=2";
  scene.run("model job.toml" + survey);
  const std::string gathers = scene.box.read("shots.sgy");
  const std::vector<float> image = scene.migrated(survey);
  remove(scene.box / "shots.sgy");
  remove(scene.box / "image.h5");

  scene.run("model job.toml" + split, on_ranks(4));
  CHECK((scene.box.read("shots.sgy") == gathers));
  CHECK(scene.attempt("migrate job.toml --set model.vp=2000 --max-time 0.4" + split, on_ranks(2))
                .status %
            3 ==
        0);
  CHECK((scene.migrated(split + " --resume", on_ranks(4)) == image));
}

TEST_CASE("Bad input that one rank finds ends them all, with one message",
          "[seismic][batch][long]") {
  const SeismicScene scene;
  scene.run("model job.toml");
  const std::string message =
      scene.refusal("migrate job.toml --set model.origin=[500,0]", on_ranks(3));
  CHECK(message.find("is outside") != std::string::npos);
  CHECK(message.find("is outside") == message.rfind("is outside"));
  CHECK_THAT(scene.refusal("model job.toml --set solver.ranks_per_shot=2"),
             Contains("mpirun -n 2"));
}

TEST_CASE("A stopped job resumes to the same bytes, but not with other inputs",
          "[seismic][batch][long]") {
  const LongJob job(GENERATE("model", "migrate"));
  job.stop_midway();
  CHECK_FALSE(exists(job.box / job.output));

  CHECK_THAT(job.refusal(job.command + " --resume --set source.frequency=17"), Contains("changed"));
  job.write_speeds(2401);
  CHECK_THAT(job.refusal(job.command + " --resume"), Contains("changed"));
  job.write_speeds(2400);

  CHECK_THAT(job.run(job.command + " --resume", on_ranks(3)), Contains("going on after"));
  CHECK(job.is_whole());
  const auto written = last_write_time(job.box / job.output);
  CHECK_THAT(job.run(job.command + " --resume"), Contains("finished already"));
  CHECK((last_write_time(job.box / job.output) == written && job.is_whole()));

  job.stop_midway(on_ranks(2));
  CHECK_THAT(job.run(job.command), Contains("going on after"));
  CHECK(job.is_whole());
}

TEST_CASE("Each of the signals stops a job in good order", "[seismic][batch][long]") {
  const SeismicScene scene;
  for (const char* signal : {"USR1", "TERM", "INT"}) {
    const Outcome outcome = scene.attempt(
        "model job.toml --set survey.sources.count=500 --set survey.sources.step=[0,0] "
        "--set survey.duration=20",
        LongJob::signal_after(signal, 1));
    CHECK(outcome.status == 3);
    CHECK_THAT(outcome.err, Contains("--resume"));
  }
}

TEST_CASE("A job that is killed at any moment resumes to the same bytes",
          "[seismic][batch][long]") {
  const LongJob job(GENERATE("model", "migrate"));
  std::mt19937 random(6);
  for (int kills = 0; kills < 20;) {
    const double delay = job.seconds * std::uniform_real_distribution(0.01, 0.9)(random);
    const Outcome outcome =
        job.attempt(job.command + " --resume", LongJob::signal_after("KILL", delay));
    CAPTURE(kills, delay, outcome.err);
    if (outcome.status != 0) {
      REQUIRE(outcome.status == 128 + 9);
      ++kills;
      continue;
    }
    REQUIRE(job.is_whole());
    remove(job.box / job.output);
  }
  job.run(job.command + " --resume");
  CHECK(job.is_whole());
}

TEST_CASE("Killed crews keep every finished shot, merged or not, for other crews",
          "[seismic][batch][long]") {
  const SeismicScene scene;
  const std::string survey = SeismicScene::set(
      {"survey.sources={first=[20, 20], step=[4, 0], count=110}", "survey.duration=0.1",
       "survey.moving_receivers=true", "survey.receivers={first=[-90, 20], step=[20, 0], count=10}",
       "data.drop_outside=true", "image.illumination=true", "image.offsets=[0, 50]"});
  scene.run("model job.toml" + survey);
  const std::vector<float> expected = scene.migrated(survey);
  remove(scene.box / "image.h5");

  // Each rank is killed once the first has saved this shot. The other may be saving the one before.
  const std::string command = "migrate job.toml --resume --set model.vp=2000" + survey;
  scene.attempt(command + " --set solver.ranks_per_shot=2",
                on_ranks(2) + kill_at(scene, "image.h5", 72));
  const std::string log = scene.run(command, on_ranks(3));
  const std::size_t count = log.find("going on after ");
  REQUIRE(count != std::string::npos);
  CHECK(std::stoi(log.substr(count + 15)) >= 71);
  CHECK((scene.image() == expected));
}

TEST_CASE("Gathers that did not reach the disk are modelled again", "[seismic][batch][long]") {
  const LongJob job("model");
  job.attempt(job.command, "OMP_NUM_THREADS=1" + kill_at(job, job.output, 3));
  std::string gathers = job.box.read("shots.sgy.checkpoint/gathers.part");
  std::fill_n(gathers.begin() + 4096, 4096, '\0');
  job.box.write("shots.sgy.checkpoint/gathers.part", gathers);
  CHECK_THAT(job.run(job.command + " --resume"), Contains("going on after"));
  CHECK(job.is_whole());
}

TEST_CASE("A scratch disk that fills loses no finished shot", "[seismic][batch][long]") {
  // The second shot's spread is wider, so that only its snapshots pass the limit on a file's size.
  const SeismicScene scene;
  const std::string survey =
      SeismicScene::set({"survey.sources=[[0, 20], [300, 20]]", "survey.moving_receivers=true",
                         "survey.receivers={first=[-300, 20], step=[20, 0], count=17}",
                         "data.drop_outside=true", "solver.aperture=0", "image.tolerance=0"});
  scene.run("model job.toml" + survey);
  const std::vector<float> expected = scene.migrated(survey);
  remove(scene.box / "image.h5");

  const std::string on_disk =
      "migrate job.toml --set model.vp=2000 --set image.snapshots=disk" + survey;
  // The limit rises until the first shot fits.
  for (int blocks = 100; !exists(scene.box / "image.h5.checkpoint"); blocks += blocks / 4) {
    const Outcome full = scene.attempt(
        on_disk, fmt::format("trap '' XFSZ; ulimit -f {}; OMP_NUM_THREADS=1", blocks));
    REQUIRE(full.status == 1);
    REQUIRE_THAT(full.err, Contains("scratch") && Contains("recompute"));
  }
  CHECK_THAT(scene.run(on_disk + " --set image.snapshots=memory --resume"),
             Contains("after 1 of 2 shots"));
  CHECK((scene.image() == expected));
}

}  // namespace
}  // namespace lilliput::test
