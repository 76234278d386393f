#include <catch2/catch.hpp>
#include <sstream>

#include "core/runtime.hpp"
#include "tests/app/md_bench.hpp"
#include "tests/app/seismic_scene.hpp"

namespace lilliput {
namespace {

std::string with_tool() {
  const bool is_old = kokkos_version() < "3.7";  // which renamed the variable
  return std::string(is_old ? "KOKKOS_PROFILE_LIBRARY" : "KOKKOS_TOOLS_LIBS") + "='" +
         (test::build_folder() / "libkernel_names.so").string() + "'";
}

void check_names(const test::Outcome& outcome, const std::string& workload) {
  REQUIRE(outcome.status == 0);
  CHECK_THAT(outcome.err, Catch::Contains("kernel " + workload + "::"));
  std::istringstream lines(outcome.err);
  for (std::string line; std::getline(lines, line);) {
    if (line.rfind("kernel ", 0) != 0) continue;
    CHECK_THAT(line, Catch::Matches(R"(kernel (Kokkos::.*|\w+(::\w+)+))"));
  }
}

TEST_CASE("A Kokkos tool sees every kernel under its name", "[app][tools][long]") {
  const test::SeismicScene scene;
  check_names(scene.attempt("model job.toml", with_tool()), "rtm");
  check_names(scene.attempt("migrate job.toml", with_tool()), "rtm");

  const io::amber::Bench bench;
  bench.write("mdin", "test\n &cntrl ntc=2, ntf=2, cut=6, nstlim=5, ntb=2, ntp=1, ntt=1 /\n");
  check_names(bench.lilliput("md", with_tool()), "md");
}

}  // namespace
}  // namespace lilliput
