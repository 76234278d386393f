#include "io/seismic/recorded_survey.hpp"

#include <catch2/catch.hpp>

#include "io/seismic/scratch_file.hpp"
#include "tests/support/sandbox.hpp"
#include "tests/support/segy_bytes.hpp"

namespace lilliput::test {
namespace {

using Catch::Contains;

Bytes recorded(int record, int source_x, int receiver_x, float value) {
  return trace_of({value, -value}).put(9, 4, record).put(73, 4, source_x).put(81, 4, receiver_x);
}

class Files {
 public:
  Sandbox box;
  io::Recording recording;
  io::MapFrame frame;

  void add(const std::vector<Bytes>& traces) {
    std::string content = file_header(2).text;
    for (const Bytes& trace : traces) content += trace.text;
    recording.files.push_back(box.write(std::to_string(recording.files.size()) + ".sgy", content));
  }
  [[nodiscard]] io::RecordedSurvey survey() const {
    return {recording, rtm::Grid{2, {11, 1, 5}, {10, 1, 10}}, frame, std::nullopt};
  }
};

TEST_CASE_METHOD(Files, "Traces gather into shots across files, in any order", "[gathers]") {
  add({recorded(5, 50, 10, 1), recorded(2, 20, 30, 2), recorded(5, 50, 999, NAN).put(29, 2, 2),
       recorded(5, 50, 40, 3), recorded(5, 50, 0, 9).put(29, 2, 6)});
  add({recorded(5, 70, 60, 4), recorded(5, 50, 80, 5)});
  io::RecordedSurvey gathers = survey();
  REQUIRE(gathers.shots() == 3);
  CHECK(gathers.counts().dead == 2);
  CHECK(gathers.geometry(2).source[0] == 70);
  const rtm::Gather gather = gathers.read(1);
  CHECK(gather.samples == std::vector<float>{1, -1, 3, -3, 5, -5});
  CHECK(gather.geometry.receivers == std::vector<rtm::Point>{{10, 0, 0}, {40, 0, 0}, {80, 0, 0}});
  CHECK(gathers.geometry(1).receivers == gather.geometry.receivers);
}

TEST_CASE_METHOD(Files, "Traces of several delays share one time axis", "[gathers]") {
  add({recorded(1, 0, 10, 1).put(109, 2, 2), recorded(1, 0, 20, 2).put(109, 2, -2),
       recorded(1, 0, 30, 3).put(109, 2, 1)});
  io::RecordedSurvey gathers = survey();
  REQUIRE(gathers.shots() == 2);
  CHECK(gathers.time(0).start == Approx(-0.002));
  CHECK(gathers.read(0).samples == std::vector<float>{0, 0, 1, -1, 2, -2, 0, 0});
  CHECK(gathers.time(1).start == Approx(0.001));
}

TEST_CASE_METHOD(Files, "Traces are selected, and dropped only on request", "[gathers]") {
  add({recorded(1, 0, 10, 1), recorded(2, 0, 10, 1), recorded(2, 0, 101, 1)});
  CHECK_THROWS_WITH(survey(), Contains("trace 3") && Contains("receiver at [101, 0] is outside"));
  recording.selection.drop_outside = true;
  recording.selection.records = {{2, 9, 1}};
  const io::TraceCounts counts = survey().counts();
  CHECK(std::tuple{counts.used, counts.unselected, counts.outside} == std::tuple{1, 1, 1});
  recording.selection.records = {{7, 9, 1}};
  CHECK_THROWS_WITH(survey(), Contains("field records 1 to 2"));
}

TEST_CASE_METHOD(Files, "A line that crosses the map must be placed on it", "[gathers]") {
  add({recorded(1, 0, 30, 1).put(85, 4, 40), recorded(1, 0, 60, 1).put(85, 4, 80)});
  CHECK_THROWS_WITH(survey(), Contains("does not run along x"));
  frame = io::MapFrame(2, {0, 0, 0}, 53.130102);
  CHECK(survey().geometry(0).receivers[1][0] == Approx(100));
}

TEST_CASE_METHOD(Files, "Headers with no geometry are refused", "[gathers]") {
  add({recorded(1, 0, 0, 1), recorded(1, 0, 0, 2)});
  CHECK_THROWS_WITH(survey(), Contains("[data.headers]"));
}

TEST_CASE("The scratch file gives back its bytes, and never shows in its folder", "[scratch]") {
  struct alignas(rtm::Scratch::alignment) Page {
    std::array<std::byte, rtm::Scratch::alignment> bytes;
  };
  const Sandbox box;
  std::vector<Page> pages(2);
  pages[0].bytes.fill(std::byte{7});
  io::ScratchFile scratch(box.path());
  CHECK(scratch.free_bytes() > 0);
  scratch.write(3 * sizeof(Page), pages[0].bytes.data(), sizeof(Page));
  scratch.read(3 * sizeof(Page), pages[1].bytes.data(), sizeof(Page));
  CHECK((pages[1].bytes == pages[0].bytes));
  CHECK(is_empty(box.path()));
  CHECK_THROWS_WITH(io::ScratchFile(box / "absent").write(0, pages[0].bytes.data(), sizeof(Page)),
                    Contains("image.scratch"));
}

}  // namespace
}  // namespace lilliput::test
