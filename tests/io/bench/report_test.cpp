#include <catch2/catch.hpp>

#include "io/bench/kernels.hpp"
#include "io/bench/scaling.hpp"

namespace lilliput::io {
namespace {

using Catch::Contains;

TEST_CASE("The roofline report names each kernel's share and limit", "[bench]") {
  const BenchReport report =
      roofline_report("a \"quoted\" GPU", {100e9, 1000e9, 25e9},
                      {{"stencil", "point", 5e9, 16, 32}, {"pairs", "pair", 5e9, 1, 50}});
  CHECK_THAT(report.table, Contains("80%  memory") && Contains("25%  arithmetic"));
  CHECK_THAT(report.json, Contains(R"(a \"quoted\" GPU)") && Contains("transfer_bytes_per_second"));
  const Curve& roof = std::get<LineChart>(report.picture[0]).curves[0];
  CHECK(roof.x[1] == Approx(10));
  CHECK(roof.y[1] == Approx(1000));
}

TEST_CASE("The scaling report fits strong runs, and rates weak ones", "[bench]") {
  const BenchReport report = scaling_report(
      {{"threads", false, {{1, 40}, {2, 25}, {5, 16}}}, {"ranks", true, {{1, 9}, {4, 10}}}});
  CHECK_THAT(report.table, Contains("25.0% cannot be split") && Contains("2.91 on 8") &&
                               Contains("at most 4.0") && Contains("70% beyond 2"));
  CHECK_THAT(report.table, Contains("weak scaling over ranks") && Contains("3.60         90%"));
}

}  // namespace
}  // namespace lilliput::io
