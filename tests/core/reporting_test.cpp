#include <catch2/catch.hpp>
#include <thread>

#include "core/error.hpp"
#include "core/log.hpp"
#include "core/progress.hpp"
#include "core/timetable.hpp"

namespace lilliput {
namespace {

void pause() { std::this_thread::sleep_for(std::chrono::milliseconds(10)); }

TEST_CASE("An error gives place, cause and remedy", "[error]") {
  CHECK(InputError("job.toml:2:6", "dt is unstable", "lower it").what() ==
        std::string("job.toml:2:6: error: dt is unstable\n  fix: lower it"));
}

TEST_CASE("Durations and sizes read naturally", "[log]") {
  CHECK(format_duration(0.416) == "0.42 s");
  CHECK(format_duration(59.7) == "1 min 00 s");
  CHECK(format_duration(7815) == "2 h 10 min");
  CHECK(format_bytes(1023) == "1023 B");
  CHECK(format_bytes(3LL << 29) == "1.50 GiB");
}

TEST_CASE("No moment is charged to two phases", "[timetable]") {
  Timetable timetable;
  for (int i = 0; i < 2; ++i) {
    const auto outer = timetable.time("outer");
    pause();
    const auto inner = timetable.time("inner");
    pause();
  }
  REQUIRE(timetable.rows().size() == 2);
  const auto& [outer, inner] = std::tie(timetable.rows()[0], timetable.rows()[1]);
  CHECK(outer.phase == "outer");
  CHECK(outer.seconds >= 0.02);
  CHECK(inner.seconds >= 0.02);
  CHECK(outer.seconds + inner.seconds <= timetable.seconds());
  CHECK_THAT(timetable.table(), Catch::Contains("inner") && Catch::Contains("100.0%"));
}

TEST_CASE("The time left is in proportion to the work left", "[progress]") {
  const Stopwatch clock;
  Progress progress("test", 4);
  pause();
  progress.reach(1);
  const double left = progress.seconds_left();
  CHECK(left >= 0.03);
  CHECK(left <= 3 * clock.seconds());
}

}  // namespace
}  // namespace lilliput
