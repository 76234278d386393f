#include <catch2/catch.hpp>

#include "tests/support/sandbox.hpp"

namespace lilliput {
namespace {

using Catch::Contains;

TEST_CASE("bench scaling runs the user's command, and reports its failure", "[app][bench][long]") {
  const test::Sandbox sandbox;
  const test::Outcome outcome = sandbox.lilliput("bench scaling --threads 2,1 --json -- info");
  CHECK(outcome.status == 0);
  CHECK(outcome.out == sandbox.read("lilliput-bench/scaling.json"));
  CHECK_THAT(sandbox.read("lilliput-bench/scaling.log"), Contains("threads       2"));
  CHECK_THAT(sandbox.read("lilliput-bench/scaling.png"), Contains("PNG"));

  CHECK(sandbox.lilliput("bench scaling --threads 1,2 -- model \"it's {workers}.toml\"").status ==
        1);
  CHECK_THAT(sandbox.read("lilliput-bench/scaling.log"), Contains("it's 1.toml"));
}

}  // namespace
}  // namespace lilliput
