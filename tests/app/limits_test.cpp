// What is past a limit of docs/limits.md is bad input, found without taking the memory that it asks
// for.
#include <catch2/catch.hpp>

#include "core/runtime.hpp"
#include "tests/app/md_bench.hpp"
#include "tests/app/seismic_scene.hpp"

namespace lilliput::test {
namespace {

using Catch::Contains;

/// A GPU's driver takes more address space than this by itself, as do the sanitizers.
std::string memory_cap() {
  const char* const cap = back_end_name() == "CUDA" ? "" : "ulimit -v 2000000; ";
  return cap + std::string("OMP_NUM_THREADS=1 timeout -s KILL 60");
}

TEST_CASE("A seismic job past a limit is refused", "[app][limits][long]") {
  const auto [settings, message] = GENERATE(table<std::vector<std::string>, std::string>({
      {{"model.shape=[2000000, 10]"}, "1048576 nodes"},
      {{"survey.sources.count=20000000"}, "over 10000000 points"},
      {{"survey.sources={first=[9, 9], step=[0, 0], count=50000}",
        "survey.receivers={first=[9, 9], step=[0, 0], count=50000}"},
       "over 2147483647 traces"},
      {{"survey.duration=1e9"}, "1e+08 samples"},
      {{"survey.duration=3e5", "survey.receivers={first=[9, 9], step=[0, 0], count=9000}"},
       "of memory"},
      {{"solver.dt=1e-12"}, "the limit is 1e+08"},
  }));
  CHECK_THAT(SeismicScene().refusal("model job.toml" + SeismicScene::set(settings), memory_cap()),
             Contains(message));
}

TEST_CASE("Offset classes are limited", "[app][limits]") {
  std::string edges = "0";
  for (int edge = 1; edge <= 1001; ++edge) edges += "," + std::to_string(edge);
  CHECK_THAT(SeismicScene().refusal("migrate job.toml --set 'image.offsets=[" + edges + "]'"),
             Contains("over 1000 classes"));
}

TEST_CASE("An MD job past a limit is refused", "[app][limits][long]") {
  const io::amber::Bench bench;
  std::filesystem::resize_file(bench.write("huge", ""), std::uintmax_t{9} << 30U);
  bench.write("mdin", "t\n &cntrl cut=6 /\n");
  for (const std::string flag : {"-i", "-p", "-c"}) {
    const Outcome outcome = bench.lilliput("md " + flag + " huge", memory_cap());
    CHECK(outcome.status == 2);
    CHECK_THAT(outcome.err, Contains("too large"));
  }
  if (back_end_name() == "CUDA") return;  // a large GPU holds the largest mesh
  bench.write("mdin", "t\n &cntrl cut=6 /\n &ewald nfft1=900, nfft2=900, nfft3=900 /\n");
  CHECK_THAT(bench.lilliput("md", memory_cap()).err, Contains("this needs about"));
}

}  // namespace
}  // namespace lilliput::test
