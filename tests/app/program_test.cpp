#include <catch2/catch.hpp>

#include "core/runtime.hpp"
#include "platforms/pack.hpp"
#include "tests/support/sandbox.hpp"

namespace lilliput {
namespace {

using Catch::Contains;

TEST_CASE("info tells what the build picked", "[app][info]") {
  const test::Sandbox sandbox;
  const test::Outcome text = sandbox.lilliput("info", "OMP_NUM_THREADS=3");
  CHECK(text.status == 0);
  CHECK_THAT(text.out, Contains(back_end_name()) && Contains(isa::name) && Contains("Kokkos") &&
                           Contains("little-endian") && Contains("threads       3"));
  CHECK_THAT(sandbox.lilliput("info --json").out, Contains("\"lanes\" : " + std::to_string(lanes)));
}

TEST_CASE("Two ranks print one report", "[app][info]") {
  const test::Sandbox sandbox;
  const test::Outcome outcome = sandbox.lilliput("info", test::on_ranks(2));
  CHECK(outcome.status == 0);
  CHECK(outcome.out == sandbox.lilliput("info", "OMP_NUM_THREADS=1").out);
}

TEST_CASE("A wrong command line is bad input", "[app]") {
  const test::Outcome outcome = test::Sandbox().lilliput("info --jsn");
  CHECK(outcome.status == 2);
  CHECK_THAT(outcome.err, Contains("--jsn") && Contains("fix:"));
}

}  // namespace
}  // namespace lilliput
