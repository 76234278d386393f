#include "io/amber/prmtop.hpp"

#include <catch2/catch.hpp>
#include <numeric>
#include <random>

#include "io/amber/prmtop_sections.hpp"
#include "io/amber/salt_water.hpp"
#include "io/files/input_file.hpp"
#include "tests/io/amber/refusal.hpp"
#include "tests/support/sandbox.hpp"

namespace lilliput::io::amber {
namespace {

using Catch::Contains;

const std::string& peptide() {
  static const std::string text = read_file(test::fixture("app/sander/peptide.prmtop"));
  return text;
}

/// Writes over the start of a section's first line.
std::string overwritten(std::string text, const std::string& flag, const std::string& start) {
  const std::size_t format = text.find("%FORMAT", text.find("%FLAG " + flag));
  return text.replace(text.find('\n', format) + 1, start.size(), start);
}

TEST_CASE("Rigid water becomes constraints, and ntf = 2 drops its bonds", "[amber][prmtop]") {
  const std::string text = build_salt_water(2, 1).prmtop;
  const md::System flexible = parse_prmtop(text, "prmtop", {}).system;
  CHECK(flexible.atom_count() == 2 + 6 * 3);
  CHECK(flexible.bonds.size() == 6 * 3);
  CHECK(flexible.exclusions.size() == 6 * 3);
  CHECK(flexible.constraints.empty());
  // Jorgensen's A and B for two TIP3P oxygens.
  CHECK(flexible.lennard_jones.a[2 * 4 + 2] == Approx(582000).epsilon(1e-3));
  CHECK(flexible.lennard_jones.b[2 * 4 + 2] == Approx(595).epsilon(1e-3));

  const md::System rigid = parse_prmtop(text, "prmtop", {true, false, {}}).system;
  CHECK(rigid.bonds.empty());
  REQUIRE(rigid.constraints.size() == 6 * 3);
  CHECK(rigid.constraints[0].atoms == std::array{2, 3});
  CHECK(rigid.constraints[0].length == 0.9572);
}

TEST_CASE("ff19SB in OPC has its maps, extra points and 12-6-4 table", "[amber][prmtop]") {
  const Topology topology = parse_prmtop(peptide(), "prmtop", {});
  const md::System& system = topology.system;
  CHECK(system.cmaps.size() == 2);
  CHECK(system.extra_points.size() == topology.labels.residue_count() - 6);
  CHECK(system.extra_points[0].distance == Approx(0.1594).margin(1e-4));
  CHECK(topology.labels.atom_names[system.extra_points[0].oxygen] == "O");
  CHECK(std::accumulate(system.charges.begin(), system.charges.end(), 0.0) == Approx(18.2223));
  CHECK_FALSE(system.lennard_jones.c.empty());
  CHECK(parse_prmtop(peptide(), "prmtop", {false, true, false}).system.lennard_jones.c.empty());
}

TEST_CASE("Columns may touch, and lines may end as on Windows", "[amber][prmtop]") {
  const PrmtopSections sections(
      "%FLAG A\r\n%COMMENT c\r\n%FORMAT(10I8)\r\n3000000029999997-2999999\r\n"
      "%FLAG B\r\n%FORMAT(8(F9.5))\r\n-10.00000-20.50000\r\n%FLAG "
      "C\r\n%FORMAT(2a4)\r\nHH31\r\nN\r\n",
      "prmtop");
  CHECK(sections.integers("A", 3) == std::vector{30000000, 29999997, -2999999});
  CHECK(sections.reals("B", 2) == std::vector{-10.0, -20.5});
  CHECK(sections.names("C", 3).characters == "HH31    N   ");
}

TEST_CASE("A faulty or unsupported prmtop is refused by its section", "[amber][prmtop]") {
  const std::string& good = peptide();
  const auto [text, message] = GENERATE_REF(table<std::string, std::string>({
      {"ATOM      1  N   ALA", "not a prmtop"},
      {good.substr(0, good.size() - 5), "does not fill"},
      {good + "%FLAG AMOEBA_FORCEFIELD\n%FORMAT(I8)\n       1\n",
       "AMOEBA_FORCEFIELD is not supported"},
      {good + "%FLAG MASS\n%FORMAT(5E16.8)\n", "MASS appears twice"},
      {overwritten(good, "IPOL", "       1"), "polarisation"},
      {overwritten(good, "POINTERS", "99999999"), "not 99999999"},
      {overwritten(good, "CHARGE", "             NaN"), "CHARGE is NaN"},
      {overwritten(good, "MASS", "  0.00000000E+00"), "atom 1 an extra point"},
      {overwritten(good, "ATOM_TYPE_INDEX", "     999"), "ATOM_TYPE_INDEX is out of range"},
      {overwritten(good, "BONDS_INC_HYDROGEN", "   99999"), "bad atoms or parameters in term 1"},
      {overwritten(good, "RESIDUE_POINTER", "      -1"), "RESIDUE_POINTER"},
      {overwritten(good, "DIHEDRAL_PERIODICITY", "  1.50000000E+00"), "whole number"},
  }));
  const std::string& given = text;
  CHECK_THAT(test::refusal([&] { parse_prmtop(given, "prmtop", {}); }), Contains(message));
}

TEST_CASE("A damaged prmtop is refused, or names only atoms that exist", "[amber][prmtop]") {
  const std::string good = build_salt_water(2, 1).prmtop;
  std::mt19937 random(5);
  int refused = 0;
  for (int trial = 0; trial < 300; ++trial) {
    std::string text = good;
    text[random() % text.size()] = "0123456789- \n%"[random() % 14];
    try {
      const md::System system = parse_prmtop(text, "prmtop", {true, true, {}}).system;
      int highest = 0;
      for (const auto& pair : system.exclusions) highest = std::max(highest, pair[1]);
      for (const auto& bond : system.bonds)
        highest = std::max({highest, bond.atoms[0], bond.atoms[1]});
      CHECK(highest < system.atom_count());
    } catch (const InputError&) {
      ++refused;
    }
  }
  CHECK(refused > 100);
}

}  // namespace
}  // namespace lilliput::io::amber
