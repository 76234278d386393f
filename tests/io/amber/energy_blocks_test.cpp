#include "io/amber/energy_blocks.hpp"

#include <catch2/catch.hpp>
#include <cmath>

#include "io/amber/mdout_reader.hpp"
#include "io/files/input_file.hpp"
#include "tests/support/sandbox.hpp"

namespace lilliput::io::amber {
namespace {

using Catch::Contains;

std::string without_digits(std::string text) {
  for (char& c : text) c = is_digit(c) || c == '-' ? ' ' : c;
  return text;
}

TEST_CASE("A block has its names and points where sander's has", "[amber][mdout]") {
  const std::string sander = read_file(test::fixture("app/sander/charmm.out"));
  const std::string block = dynamics_block(1, 1, {}, {true, true, false, false, true});
  CHECK_THAT(without_digits(block),
             Contains(without_digits(sander.substr(0, sander.find("\n\n")))));

  const Labels labels{{"O   "}, {}, {}, {}, {}, {}};
  const std::string cycle = read_file(test::fixture("app/sander/charmm-energy.out"));
  CHECK_THAT(without_digits(minimisation_block({}, {true, true}, labels)),
             Contains(without_digits(cycle.substr(cycle.find(" BOND")))));
}

TEST_CASE("Averages and fluctuations are those of the samples", "[amber][mdout]") {
  Averages averages;
  md::StepReport report;
  for (const double kinetic : {2, 4, 4, 4, 5, 5, 7, 9}) {
    report.kinetic = 1e8 + kinetic;
    averages.add(report);
  }
  const std::string text = averages.blocks({});
  CHECK_THAT(text, Contains("O V E R       8 S") && Contains("EKtot   = 100000005.0000") &&
                       Contains("EKtot   =         2.0000"));
  CHECK(parse_mdout(text + dynamics_block(9, 0, {}, {})).size() == 1);
}

TEST_CASE("Overflowed fields of an mdout read as NaN", "[amber][mdout]") {
  const auto blocks = parse_mdout(
      " NSTEP =       10   TIME(PS) =       0.020\n"
      " 1-4 NB =**************  1-4 EEL =        -2.5000\n");
  REQUIRE(blocks.size() == 1);
  CHECK(std::isnan(blocks[0].at("1-4 NB")));
  CHECK(blocks[0].at("1-4 EEL") == -2.5);
}

}  // namespace
}  // namespace lilliput::io::amber
