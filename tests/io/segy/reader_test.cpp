#include "io/segy/reader.hpp"

#include <catch2/catch.hpp>
#include <random>

#include "core/error.hpp"
#include "io/segy/summary.hpp"
#include "tests/support/sandbox.hpp"
#include "tests/support/segy_bytes.hpp"

namespace lilliput::test {
namespace {

namespace segy = io::segy;
using Catch::Contains;
using Floats = std::vector<float>;

Floats samples_in(const std::string& content, const std::string& name = "a.sgy") {
  const Sandbox box;
  segy::Reader reader(segy::read_layout(box.write(name, content)));
  Floats all(reader.layout().traces * reader.layout().samples);
  reader.for_each([&](const segy::Trace& trace) {
    trace.decode_finite(&all[trace.index() * reader.layout().samples]);
  });
  return all;
}

segy::TraceGeometry geometry_in(const std::string& content, const segy::HeaderMap& map = {}) {
  const Sandbox box;
  segy::TraceGeometry geometry;
  segy::Reader(segy::read_layout(box.write("a.sgy", content))).for_each([&](const auto& trace) {
    geometry = trace.geometry(map);
  });
  return geometry;
}

TEST_CASE("Every sample format is read in either byte order", "[segy]") {
  struct Case {
    int format, size;
    std::int64_t stored;
    float value;
  };
  const bool big = GENERATE(true, false);
  for (const Case c : {Case{1, 4, 0xC276A000, -118.625F},
                       {1, 4, 0x42010000, 1.0F},  // not normalised
                       {1, 4, 0x40280000, 0.15625F},
                       {2, 4, -100000, -100000.0F},
                       {3, 2, -300, -300.0F},
                       {5, 4, 0xC0200000, -2.5F},
                       {6, 8, 0x4004000000000000, 2.5F},
                       {7, 3, -70000, -70000.0F},
                       {8, 1, -100, -100.0F},
                       {9, 8, -(std::int64_t{1} << 40), -0x1p40F},
                       {10, 4, 0x80000000, 0x1p31F},
                       {11, 2, 65000, 65000.0F},
                       {12, 8, INT64_MIN, 0x1p63F},
                       {15, 3, 0x900001, 9437185.0F},
                       {16, 1, 200, 200.0F}}) {
    CAPTURE(c.format, big);
    const Bytes trace = trace_of({}, big).append(c.size, 0).append(c.size, c.stored);
    CHECK(samples_in(file_header(2, c.format, big).text + trace.text) == Floats{0, c.value});
  }
}

TEST_CASE("Traces are found behind extended headers and before trailers", "[segy]") {
  const std::string block(3200, ' ');
  const std::string last = "((SEG: EndText))" + block.substr(16);
  const std::string trace = trace_of({1, 2, 3}).text;
  const Floats expected{1, 2, 3};
  const auto second_revision = [] { return file_header(3).put(3501, 1, 2); };

  CHECK(samples_in(file_header(3).put(3505, 2, 2).text + block + block + trace) == expected);
  CHECK(samples_in(file_header(3).put(3505, 2, -1).text + block + last + trace) == expected);
  CHECK(samples_in(file_header(3).put(3501, 1, 0).put(3505, 2, 777).text + trace) == expected);
  CHECK(samples_in(second_revision().put(3521, 8, 3605).text + "12345" + trace) == expected);
  CHECK(samples_in(second_revision().put(3529, 4, 1).text + trace + block) == expected);
  CHECK(samples_in(second_revision().put(3507, 4, 1).text + trace.substr(0, 240) + trace) ==
        expected);
}

TEST_CASE("A wrong sample count in either header is overruled by the file's size", "[segy]") {
  const std::string trace = trace_of({1, 2}).text;
  CHECK(samples_in(file_header(0).text + trace + trace) == Floats{1, 2, 1, 2});
  CHECK(samples_in(file_header(7).text + trace + trace) == Floats{1, 2, 1, 2});
  CHECK(samples_in(file_header(2).text + trace_of({1, 2}).put(115, 2, 99).text) == Floats{1, 2});
}

TEST_CASE("Seismic Unix is read in either order, even if its length reads alike in both",
          "[segy]") {
  const bool big = GENERATE(true, false);
  Floats samples(GENERATE(5, 257));
  for (std::size_t n = 0; n < samples.size(); ++n) samples[n] = std::sin(0.3F * n);
  CHECK(samples_in(trace_of(samples, big).text, "a.SU") == samples);
}

TEST_CASE("Geometry honours scalars, feet, elevations and moved fields", "[segy]") {
  Bytes trace = trace_of({0});
  trace.put(9, 4, 12).put(69, 2, -10).put(71, 2, 100).put(73, 4, 3).put(77, 4, -4).put(81, 4, 5);
  trace.put(41, 4, 250).put(45, 4, 300).put(49, 4, 100).put(109, 2, -250).put(215, 2, -10);

  const segy::TraceGeometry metres = geometry_in(file_header(1).text + trace.text);
  CHECK(metres.record == 12);
  CHECK(metres.source == segy::MapPoint{300, -400, -20});
  CHECK(metres.receiver == segy::MapPoint{500, 0, -25});
  CHECK(metres.delay == Approx(-0.025));
  CHECK(geometry_in(file_header(1).put(3255, 2, 2).text + trace.text).source[0] == Approx(91.44));
  CHECK(geometry_in(file_header(1).put(3501, 1, 0).text + trace.text).delay == Approx(-0.25));

  segy::HeaderMap moved;
  moved.source_x = {201, 2};
  moved.coordinate_scalar.byte = 0;
  CHECK(geometry_in(file_header(1).text + trace.put(201, 2, -7).text, moved).source[0] == -7);
  CHECK_THROWS_WITH(geometry_in(file_header(1).text + trace.put(89, 2, 3).text),
                    Contains("trace 1, byte 89") && Contains("longitudes"));
}

TEST_CASE("Damaged SEG-Y is refused with its place and cause", "[segy]") {
  const std::string header = file_header(2).text;
  const std::string trace = trace_of({1, 2}).text;
  CHECK_THROWS_WITH(samples_in(""), Contains("truncated"));
  CHECK_THROWS_WITH(samples_in(header), Contains("before the first trace"));
  CHECK_THROWS_WITH(samples_in(header + trace + trace.substr(1)),
                    Contains("trace 2") && Contains("truncated"));
  CHECK_THROWS_WITH(samples_in(file_header(2, 4).text + trace), Contains("byte 3225"));
  CHECK_THROWS_WITH(samples_in(header + trace + trace_of({1, NAN}).text),
                    Contains("trace 2") && Contains("sample 2 is nan"));
  CHECK_THROWS_WITH(samples_in(header + trace + trace_of({1}).text + trace_of({1, 2, 3}).text),
                    Contains("trace 2, byte 115"));
  CHECK_THROWS_WITH(samples_in(file_header(2).put(3501, 1, 2).put(3513, 8, 5).text + trace),
                    Contains("should hold 5 traces"));
  CHECK_THROWS_WITH(samples_in(header + trace, "a.su"), Contains("not Seismic Unix"));
}

TEST_CASE("Whatever its headers claim, a file is read within its size or refused", "[segy]") {
  std::mt19937 random(4);
  const Sandbox box;
  const std::string trace = trace_of({1, 2, 3, 4}).text;
  int refused = 0;
  for (int trial = 0; trial < 300; ++trial) {
    std::string content = file_header(4).put(3501, 1, trial % 3).text;
    content.append(trace).append(trace);
    for (int n = 0; n < 12; ++n) content[3200 + random() % 640] = static_cast<char>(random());
    try {
      const segy::Layout layout = segy::read_layout(box.write("a.sgy", content));
      REQUIRE(layout.first_trace + layout.traces * layout.trace_bytes() <= content.size());
      REQUIRE_THAT(segy::summarise(layout.path, true), Contains("traces"));
    } catch (const InputError&) {
      ++refused;
    }
  }
  CHECK((refused > 0 && refused < 300));
}

TEST_CASE("The summary counts records, dead traces and bad samples", "[segy]") {
  const Sandbox box;
  const std::string content =
      file_header(2).text + trace_of({3, -4}).put(9, 4, 7).put(81, 4, 30).put(85, 4, 40).text +
      trace_of({9e9, 9e9}).put(29, 2, 2).text + trace_of({NAN, 0}).put(9, 4, 9).text;
  CHECK_THAT(segy::summarise(box.write("a.sgy", content), false),
             Contains("revision 1, big-endian, IEEE float") && Contains("3, of 2 samples") &&
                 Contains("2, numbered 7 to 9") && Contains("0 to 50 m") &&
                 Contains("-4 to 3, RMS 2.88675") && Contains("first in trace 3"));
}

}  // namespace
}  // namespace lilliput::test
