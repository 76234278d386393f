#include <catch2/catch.hpp>

#include "io/amber/disang.hpp"
#include "io/amber/groups.hpp"
#include "io/amber/mask.hpp"
#include "physics/md/units.hpp"
#include "tests/io/amber/refusal.hpp"

namespace lilliput::io::amber {
namespace {

using Catch::Contains;

/// Nine atoms, one angstrom apart on a line.
const Labels labels{{"N   CA  HA  C1' 1HB O   H1  Na+ Cl- "},
                    {"N   CX  H1  C*  HC  OW  HW  Na+ Cl- "},
                    {"M   M   E   M   E   BLA BLA BLA BLA "},
                    {"ALA 4YB WAT Na+ Cl- "},
                    {0, 3, 5, 7, 8, 9},
                    {7, 6, 1, 6, 1, 8, 1, 11, 17}};

std::string selected(const std::string& mask, std::size_t warning_count = 0) {
  std::vector<std::string> warnings;
  std::vector<md::Point> positions(labels.atom_count());
  for (std::size_t atom = 0; atom < positions.size(); ++atom) positions[atom][0] = 1.0 * atom;
  std::string marks;
  for (const bool chosen : select_atoms(mask, "mdin:1", labels, positions, warnings))
    marks += chosen ? 'x' : '.';
  CHECK(warnings.size() == warning_count);
  return marks;
}

TEST_CASE("Masks select as the Amber manual says", "[amber][mask]") {
  const auto [mask, marks] = GENERATE(table<std::string, std::string>({
      {"*", "xxxxxxxxx"},
      {":1,3", "xxx..xx.."},
      {":2-9999", "...xxxxxx"},
      {":4YB, Cl-", "...xx...x"},
      {"@1-2,9", "xx......x"},
      {"@C=", ".x.x....x"},
      {"@C1',1HB", "...xx...."},
      {"@?A", ".xx......"},
      {"@*H*", "..x.x.x.."},
      {"@%C\\*", "...x....."},
      {"@/H,Na", "..x.x.xx."},
      {":1-2@C=,N", "xx.x....."},
      {":1 | :3 & @H=", "xxx...x.."},
      {"!(:WAT,Na+,Cl- | @H=) & !:2", "xx......."},
      {"@O <@1.5", "....xxx.."},
      {"@O <:1.5", "...xxxx.."},
      {"@O >:1.5", "xxx....xx"},
  }));
  CAPTURE(mask);
  CHECK(selected(mask) == marks);
}

TEST_CASE("Numbers among names are names, as in sander, with a warning", "[amber][mask]") {
  CHECK(selected(":WAT,1-2", 1) == ".....xx..");
  CHECK(selected(":WAT | :1-2") == "xxxxxxx..");
}

TEST_CASE("A malformed mask is refused", "[amber][mask]") {
  const std::string mask =
      GENERATE(as<std::string>(), "", "CA", "(:1-3 &", ":1 2", ":3-1", ":0", ":1-", "@CA,", ":1)",
               ":1 <5", ":1 && :2", std::string(5000, '('));
  CHECK_THAT(test::refusal([&] { selected(mask); }), Contains("mdin:1: error: in the mask"));
}

std::vector<double> weights(const std::vector<std::string>& texts) {
  std::vector<LooseLine> lines;
  lines.reserve(texts.size());
  for (const std::string& text : texts) lines.push_back({text, "mdin"});
  return group_weights(lines, labels);
}

TEST_CASE("Groups give each atom the weight of the last that has it", "[amber][groups]") {
  CHECK(weights({"first", "10.0", "FIND", "* * M *", "O * * WAT", "SEARCH", "RES 1 3", "END",
                 "second", "2", "ATOM 2 3", "RES 5", "END", "END"}) ==
        std::vector<double>{10, 2, 2, 10, 0, 10, 0, 0, 2});
  CHECK(weights({"5.0", "RES -4 5", "END"}) == std::vector<double>{0, 0, 0, 0, 0, 0, 0, 5, 5});
  CHECK_THAT(test::refusal([] { weights({"title", "RES 1 2", "END"}); }), Contains("not a weight"));
  CHECK_THAT(test::refusal([] { weights({"title", "1", "RES 7 9", "END"}); }), Contains("1 to 5"));
  CHECK_THAT(test::refusal([] { weights({"title", "1", "RES 1 2"}); }), Contains("END is missing"));
}

std::vector<md::GeometricRestraint> restraints(const std::string& text) {
  return read_geometric_restraints(parse_namelists(text, "disang").namelists, labels);
}

TEST_CASE("A restraint inherits the well before it", "[amber][disang]") {
  const auto found = restraints(
      "&rst iat=1,-1,0, igr2=6,7,0, r1=1, r2=2, r3=3, r4=90, rk2=5, rk3=6 /\n"
      "&rst iat=1,2,3, iresid=1, atnam='CA',\"C1'\",'O', rk3=7 /\n&rst iat=0 /\n&rst iat=1,2 /");
  REQUIRE(found.size() == 2);
  CHECK(found[0].sites == std::vector<std::vector<int>>{{0}, {5, 6}});
  CHECK(found[0].well.r4 == 90);
  CHECK(found[1].sites == std::vector<std::vector<int>>{{1}, {3}, {5}});
  CHECK(found[1].well.r4 == Approx(md::pi / 2));
  CHECK(found[1].well.k2 == 5);
  CHECK(found[1].well.k3 == 7);
}

TEST_CASE("A faulty restraint is refused", "[amber][disang]") {
  const auto [text, message] = GENERATE(table<std::string, std::string>({
      {"iat=1,10", "from 1 to 9"},
      {"iat=1,1", "twice"},
      {"iat=1,-1", "igr2 lists no atoms"},
      {"iat=1,2,3,4,5", "5 atoms is not supported"},
      {"iat=1,2, r2=3", "out of order"},
      {"iat=1,2, ialtd=1", "ialtd"},
      {"restraint='distance(:1@CA :2@CA)'", "restraint asks for"},
  }));
  const std::string namelist = "&rst " + text + " /";
  CHECK_THAT(test::refusal([&] { restraints(namelist); }), Contains(message));
}

}  // namespace
}  // namespace lilliput::io::amber
