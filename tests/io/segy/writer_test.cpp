#include "io/segy/writer.hpp"

#include <catch2/catch.hpp>
#include <numeric>

#include "tests/support/sandbox.hpp"
#include "tests/support/segy_bytes.hpp"

namespace lilliput::test {
namespace {

namespace segy = io::segy;

TEST_CASE("Gathers are big-endian revision 1, with geometry at the standard bytes", "[segy]") {
  const Sandbox box;
  const std::vector<float> samples{1, -2.5};
  segy::Writer writer(io::OpenFile::for_writing(box / "a.sgy"),
                      {2, 4000, segy::Sorting::as_recorded, 1, {"Az 09"}});
  writer.write_file_header();
  segy::set_geometry(writer.add_trace(samples.data()),
                     {7, {654321.37, 6712345.67, 12.5}, {654324.37, 6712349.67, -3}, 0});
  writer.flush();

  const Bytes file{box.read("a.sgy")};
  REQUIRE(file.text.size() == 3600 + 248);
  CHECK(file.text.substr(80, 9) == "\xC3\x40\xF2\x40\xC1\xA9\x40\xF0\xF9");  // "C 2 Az 09"
  struct Expected {
    std::size_t byte, size;
    std::int64_t value;
  };
  for (const Expected e :
       {Expected{3217, 2, 4000}, {3221, 2, 2}, {3225, 2, 5}, {3501, 2, 0x0100}}) {
    CHECK(file.get(e.byte, e.size) == e.value);
  }
  const Bytes trace{file.text.substr(3600)};
  for (const Expected e : {Expected{9, 4, 7},
                           {37, 4, 5},
                           {41, 4, 300},
                           {49, 4, 1250},
                           {69, 2, -100},
                           {71, 2, -100},
                           {73, 4, 65432137},
                           {85, 4, 671234967},
                           {115, 2, 2},
                           {117, 2, 4000},
                           {241, 4, 0x3F800000}}) {
    CAPTURE(e.byte);
    CHECK(trace.get(e.byte, e.size) == e.value);
  }
}

TEST_CASE("Long traces and odd intervals come back as they were written", "[segy]") {
  const auto [name, count, microseconds, revision] =
      GENERATE(table<std::string, std::size_t, double, int>({{"a.sgy", 32767, 1000, 1},
                                                             {"a.sgy", 40000, 1000, 2},
                                                             {"a.sgy", 70000, 250, 2},
                                                             {"a.sgy", 10, 62.5, 2},
                                                             {"a.sgy", 10, 100000, 2},
                                                             {"a.su", 40000, 500, 0}}));
  const Sandbox box;
  std::vector<float> samples(count);
  std::iota(samples.begin(), samples.end(), 0.5F);
  segy::Writer writer(
      io::OpenFile::for_writing(box / name),
      {count, microseconds, segy::Sorting::stacked, 1, {}, name == "a.su", 0xFEDC0123});
  writer.write_file_header();
  for (int n = 0; n < 5; ++n) writer.add_trace(samples.data());
  writer.flush();

  segy::Reader reader(segy::read_layout(box / name));
  CHECK(reader.layout().revision == revision);
  CHECK(reader.layout().microseconds == microseconds);
  CHECK(reader.layout().fingerprint == 0xFEDC0123);
  REQUIRE(reader.layout().samples == count);
  std::vector<float> back(count);
  reader.for_each(4, 1, [&](const segy::Trace& trace) { trace.decode(back.data()); });
  CHECK((back == samples));
}

}  // namespace
}  // namespace lilliput::test
