#include "io/job/seismic_job.hpp"

#include <catch2/catch.hpp>

#include "tests/support/sandbox.hpp"
#include "tests/support/segy_bytes.hpp"

namespace lilliput::test {
namespace {

using Catch::Contains;
using Settings = std::vector<std::string>;

constexpr const char* plain_job = R"([model]
vp = 2000
shape = [11, 6]
spacing = [10, 10.0]
[source]
frequency = 15
[survey]
sources = [[20, 5], [80, 5]]
receivers = { first = [0, 10], step = [25, 1], count = 5 }
duration = 0.3
sample_interval = 0.1
[data]
shots = "shots.sgy"
[image]
output = "image.h5"
)";

class Job {
 public:
  Sandbox box;

  [[nodiscard]] io::JobFile file(const Settings& settings,
                                 const std::string& text = plain_job) const {
    return {box.write("job.toml", text), settings};
  }
  [[nodiscard]] io::Setting setting(const Settings& settings) const {
    return io::read_setting(file(settings));
  }
  [[nodiscard]] io::PlannedSurvey survey(const Settings& settings) const {
    return io::read_planned_survey(file(settings), setting(settings));
  }
  [[nodiscard]] io::Imaging imaging(const Settings& settings) const {
    return io::read_imaging(file(settings), setting(settings));
  }
};

std::vector<float> speeds_of(const io::Setting& setting) {
  const rtm::EarthModel& earth = setting.problem.earth;
  return rtm::values_in(earth.vp.stored, rtm::all_nodes(earth.grid));
}

TEST_CASE_METHOD(Job, "Settings override keys, and a bare word is text", "[job]") {
  const io::JobFile job =
      file({"model.vp=1500", "data.shots=line #2\\it's.sgy", "solver.order=12",
            "survey.receivers.count=3", "model.spacing=[5, 5]", "image.output="});
  CHECK(job["model.vp"].number() == 1500);
  CHECK(job["data.shots"].path() == box / "line #2\\it's.sgy");
  CHECK(job["solver.order"].integer(0) == 12);
  CHECK(job["survey.receivers.count"].integer(0) == 3);
  CHECK(job["survey.receivers.first"].is_list());
  CHECK(job["image.output"].text().empty());
  CHECK(job["model.spacing"].place() == "--set model.spacing=[5, 5]");
  CHECK_THROWS_WITH(file({"order=8"}), Contains("section.key=value"));
  CHECK_THROWS_WITH(file({"model.shape=[1, 2"}), Contains("not valid TOML"));
}

TEST_CASE_METHOD(Job, "A mistake is named with its line, column and remedy", "[job]") {
  const auto read = [&](const std::string& more) {
    return io::read_setting(file({}, plain_job + more));
  };
  CHECK_THROWS_WITH(read("[solver]\n  free_surfce = true"),
                    Contains("job.toml:17:3") && Contains("did you mean free_surface?"));
  CHECK_THROWS_WITH(read("[solver]\ndt = nan"), Contains("job.toml:17:6") && Contains("finite"));
  CHECK_THROWS_WITH(read("[solver]\norder = 8.5"), Contains("solver.order cannot be 8.5"));
  CHECK_THROWS_WITH(read("[solver]\nfree_surface = \"yes\""), Contains("true or false"));
  CHECK_THROWS_WITH(read("[Solver]"), Contains("unknown section Solver"));
  CHECK_THROWS_WITH(read("[solver]\ndt = 0,001"), Contains("job.toml:17:"));
  CHECK_THROWS_WITH(io::read_setting(file({}, "")), Contains("source.frequency is missing"));
  CHECK_THROWS_WITH(setting({"model.epsilon=0.1"}), Contains("model.physics is not"));
  CHECK_THROWS_WITH(setting({"model.physics=tti", "model.phi=10"}), Contains("no meaning in 2-D"));
  CHECK_THROWS_WITH(setting({"model.shape=[4, 4, 4]"}), Contains("model.spacing has 2"));
  CHECK_THROWS_WITH(setting({"source.wavelet=rickre"}), Contains("not \"ricker\""));
  CHECK_THROWS_WITH(survey({"survey.sources=[20, 5]"}), Contains("list of points"));
  CHECK_THROWS_WITH(survey({"survey.receivers.count=2000000000"}), Contains("over 10000000"));
  CHECK_THROWS_WITH(survey({"survey.sample_interval=4"}), Contains("both in seconds"));
  CHECK_THROWS_WITH(survey({"data.shots=*.sgy"}), Contains("one name"));
  CHECK_THROWS_WITH(imaging({"image.output=image.png"}), Contains(".h5"));
  CHECK_THROWS_WITH(imaging({"image.direct_mute=1.5"}), Contains("km/s"));
  CHECK_THROWS_WITH(imaging({"image.water_mute=2500"}), Contains("whole image"));
}

TEST_CASE_METHOD(Job, "A model in feet needs its unit, and is then converted", "[job]") {
  const std::string trace = trace_of({5000, 10000}).text;
  box.write("vp.sgy", file_header(2).put(3255, 2, 2).text + trace + trace);
  Settings settings{"model.vp=vp.sgy", "model.shape=[2, 2]"};
  CHECK_THROWS_WITH(setting(settings), Contains("vp_unit"));
  settings.emplace_back("model.vp_unit=ft/s");
  CHECK(speeds_of(setting(settings))[1] == Approx(3048));
}

TEST_CASE_METHOD(Job, "Raw angles in the wrong byte order are not taken for zeros", "[job]") {
  Bytes angles;
  for (int n = 0; n < 66; ++n) angles.append(4, bits_of<std::int32_t>(30.0F));
  box.write("theta.bin", angles.text);
  CHECK_THROWS_WITH(setting({"model.physics=tti", "model.theta=theta.bin"}),
                    Contains("big-endian"));
}

TEST_CASE_METHOD(Job, "A 3-D SEG-Y model must agree with its own line numbers", "[job]") {
  std::string content = file_header(2).text;
  for (int n = 0; n < 6; ++n) {
    content += trace_of({1500, 1500.0F + n}).put(189, 4, 10 + n / 3).put(193, 4, n % 3).text;
  }
  box.write("vp.sgy", content);
  const auto with_shape = [&](const std::string& shape) {
    return setting({"model.vp=vp.sgy", "model.spacing=[5, 5, 5]", "model.shape=" + shape});
  };
  CHECK(speeds_of(with_shape("[2, 3, 2]"))[9] == 1504);
  CHECK_THROWS_WITH(with_shape("[3, 2, 2]"), Contains("2 lines of 3 traces"));
}

TEST_CASE_METHOD(Job, "Lines, patches and moving spreads lay out their points", "[job]") {
  CHECK(survey({}).time(0).samples == 4);
  CHECK(survey({}).geometry(1).receivers.back() == rtm::Point{100, 0, 14});

  Settings settings{
      "model.shape=[11, 11, 6]", "model.spacing=[10, 10, 10]",
      "survey.sources=[[20, 30, 5], {first=[60, 50, 5], step=[35, 0, 0], count=2}]",
      "survey.receivers={first=[-10, 0, 9], step=[[20, 0, 0], [0, 5, 0]], count=[2, 3]}",
      "survey.moving_receivers=true"};
  CHECK_THROWS_WITH(survey(settings), Contains("receiver 4 of shot 3 at [105, 50, 9] is outside"));
  settings.emplace_back("data.drop_outside=true");
  const io::PlannedSurvey moving = survey(settings);
  CHECK(moving.geometry(0).receivers[1] == rtm::Point{10, 35, 9});
  CHECK(moving.geometry(1).receivers[3] == rtm::Point{70, 50, 9});
  CHECK(moving.geometry(2).receivers.size() == 3);
  CHECK(moving.counts().outside == 3);

  settings.emplace_back("data.records={first=1, step=2}");
  CHECK(survey(settings).shots() == 2);
  CHECK(survey(settings).record(1) == 3);
  CHECK_THROWS_WITH(survey({"data.records=[9]"}), Contains("selects no source"));
}

TEST_CASE("A turned grid's x axis points along its rotation", "[job]") {
  const io::MapFrame frame(3, {500000, 6000000, -100}, 30);
  const rtm::Point point = frame.to_grid({500000 + 100 * std::sqrt(0.75), 6000050, 0});
  CHECK(point[0] == Approx(100));
  CHECK(point[1] == Approx(0).margin(1e-6));
  CHECK(point[2] == 100);
  CHECK(frame.to_map({0, 100, 0})[0] == Approx(499950).epsilon(1e-12));
}

TEST_CASE_METHOD(Job, "Several files of gathers may be listed or matched", "[job]") {
  for (const char* name : {"b.sgy", "a.sgy", "c.su", "vp.sg"}) box.write(name, "");
  const auto files = [&](const std::string& value) {
    return io::read_recording(file({"data.shots=" + value}), {box / "vp.sg"}).files;
  };
  CHECK(files(R"(["c.su", "*.sgy"])") == std::vector{box / "c.su", box / "a.sgy", box / "b.sgy"});
  CHECK_THROWS_WITH(files(R"(["a.sgy", "./?.sgy"])"), Contains("twice"));
  CHECK_THROWS_WITH(files("*.sg*"), Contains("vp.sg, which is not gathers"));
  CHECK_THROWS_WITH(files("*.segy"), Contains("no file matches"));
}

}  // namespace
}  // namespace lilliput::test
