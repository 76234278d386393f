// Each sander/NAME.in is run, and held against what sander printed for it.
#include <fmt/format.h>

#include <catch2/catch.hpp>
#include <cmath>
#include <filesystem>

#include "io/amber/mdout_reader.hpp"
#include "io/amber/text.hpp"
#include "io/files/input_file.hpp"
#include "tests/support/sandbox.hpp"

namespace lilliput::io::amber {
namespace {

std::filesystem::path stored(const std::string& name) {
  return test::fixture("app/sander/" + name);
}

void run_case(const test::Sandbox& sandbox, const std::string& name, const std::string& flags) {
  const std::string system = stored(starts_with(name, "charmm") ? "charmm" : "peptide");
  sandbox.write("umbrella.disang", read_file(stored("umbrella.disang")));
  const test::Outcome outcome =
      sandbox.lilliput(fmt::format("md -i '{0}' -p '{1}.prmtop' -c '{1}.rst7' -ref '{1}.rst7' {2}",
                                   stored(name + ".in").string(), system, flags));
  INFO(outcome.err);
  REQUIRE(outcome.status == 0);
}

/// Leaves room for sander's rounding of what it prints, and for single precision.
double tolerance(const std::string& key) {
  if (key == "PRESS") return 0.5;
  if (key == "ENERGY" || key == "SURFTEN") return 0.1;
  return key == "TEMP(K)" || key == "VIRIAL" || key == "VOLUME" ? 0.03 : 0.01;
}

void check_energies(const test::Sandbox& sandbox, const std::string& name) {
  const auto expected = parse_mdout(read_file(stored(name + ".out")));
  const auto found = parse_mdout(sandbox.read("mdout"));
  REQUIRE(!expected.empty());
  REQUIRE(found.size() == expected.size());
  for (std::size_t block = 0; block < found.size(); ++block) {
    for (const auto& entry : expected[block]) {
      const std::string& key = entry.first;
      CAPTURE(name, block, key);
      REQUIRE(found[block].count(key) == 1);
      CHECK(found[block].at(key) == Approx(entry.second).margin(tolerance(key)).epsilon(0));
    }
  }
}

TEST_CASE("Ten steps follow sander", "[app][md][sander]") {
  const std::string name = GENERATE("nve", "charmm");
  const test::Sandbox sandbox;
  run_case(sandbox, name, "");
  check_energies(sandbox, name);
}

TEST_CASE("Each feature follows sander", "[app][md][sander][long]") {
  const std::string name =
      GENERATE("from-rest", "ions", "fswitch", "nrespa", "ramps", "mask", "groups", "anisotropic",
               "membrane", "umbrella", "charmm-fswitch", "charmm-flexible", "charmm-energy");
  const test::Sandbox sandbox;
  run_case(sandbox, name, "");
  check_energies(sandbox, name);
}

TEST_CASE("Double precision and the spline table follow sander", "[app][md][sander][long]") {
  const std::string flags = GENERATE("--precision double", "--direct-space table");
  CAPTURE(flags);
  const test::Sandbox sandbox;
  run_case(sandbox, "ions", flags);
  check_energies(sandbox, "ions");
}

TEST_CASE("DUMPAVE holds the values that sander writes", "[app][md][sander][long]") {
  const test::Sandbox sandbox;
  run_case(sandbox, "umbrella", "");
  const std::string expected_text = read_file(stored("umbrella.dumpave"));
  const std::string found_text = sandbox.read("dumpave");
  const auto expected = words(expected_text);
  const auto found = words(found_text);
  REQUIRE(found.size() == expected.size());
  for (std::size_t i = 0; i < found.size(); ++i) {
    CAPTURE(i);
    CHECK(parse_real(found[i]).value_or(NAN) ==
          Approx(parse_real(expected[i]).value_or(NAN)).margin(0.003));
  }
}

}  // namespace
}  // namespace lilliput::io::amber
