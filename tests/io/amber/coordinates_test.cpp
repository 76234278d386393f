#include <catch2/catch.hpp>
#include <cmath>

#include "io/amber/netcdf_header.hpp"
#include "io/amber/restart.hpp"
#include "io/amber/trajectory.hpp"
#include "io/amber/wrapping.hpp"
#include "tests/io/amber/refusal.hpp"
#include "tests/support/sandbox.hpp"

namespace lilliput::io::amber {
namespace {

using Catch::Contains;

const md::State state{{{1.5, -999.25, 123456.125}, {-1000.5, 0, 1.0 / 3}, {4, 5, 6}},
                      {{0.25, -0.5, 1}, {0, 0, 0}, {1, 2, 3}},
                      {{20, 21, 22}, {80, 90, 100}},
                      12.5};

TEST_CASE("An ASCII restart keeps its columns without asterisks", "[amber][restart]") {
  const test::Sandbox sandbox;
  write_restart(sandbox / "r", false, "title", state);
  CHECK_THAT(sandbox.read("r"),
             Contains("\n    3  1.2500000E+01\n"
                      "   1.5000000-999.2500000123456.12500-1000.500000   0.0000000   0.3333333\n"
                      "   4.0000000   5.0000000   6.0000000\n   0.2500000"));
}

TEST_CASE("A restart reads back as it was written", "[amber][restart]") {
  const bool netcdf = GENERATE(false, true);
  const test::Sandbox sandbox;
  write_restart(sandbox / "r", netcdf, "title", state);
  const Restart back = read_restart(sandbox / "r", 3);
  CHECK(back.positions[0] == state.positions[0]);
  CHECK(back.positions[1][2] == (netcdf ? 1.0 / 3 : 0.3333333));
  CHECK(back.velocities == state.velocities);
  CHECK(back.box.value_or(md::Box{}).angles == state.box.angles);
  CHECK(back.time == state.time);
  CHECK_THAT(test::refusal([&] { read_restart(sandbox / "r", 4); }), Contains("has 3 atoms"));
}

TEST_CASE("No piece of a NetCDF restart passes for the whole", "[amber][restart]") {
  const test::Sandbox sandbox;
  write_restart(sandbox / "r", true, "title", state);
  const std::string whole = sandbox.read("r");
  const std::size_t missing = GENERATE(8, 40, 100, 300, 700);
  sandbox.write("r", whole.substr(0, whole.size() - missing));
  CHECK_THROWS_AS(read_restart(sandbox / "r", 3), InputError);
}

TEST_CASE("A faulty ASCII restart is refused at its field", "[amber][restart]") {
  const auto [body, message] = GENERATE(table<std::string, std::string>({
      {"   1.0000000************   3.0000000\n", "r:3:13: error: this field is asterisks"},
      {"   1.0000000         NaN   3.0000000\n", "not finite"},
      {"   1.0000000   2.0000000   3.00", "does not fill"},
      {"   1.0000000   2.0000000\n", "ends after 2 numbers"},
      {"1.0 2.0 3.0\n", "not a number"},
  }));
  const test::Sandbox sandbox;
  sandbox.write("r", "title\n    1\n" + body);
  CHECK_THAT(test::refusal([&] { read_restart(sandbox / "r", 1); }), Contains(message));
}

TEST_CASE("A NetCDF header that claims more than its file holds is refused", "[amber][restart]") {
  const test::Sandbox sandbox;
  write_restart(sandbox / "r", true, "title", state);
  const std::string whole = sandbox.read("r");
  // The counts of dimensions, of the title's characters, and of the dimensions of a variable.
  const std::size_t count_at =
      GENERATE_REF(std::size_t{12}, whole.find("title") + 12, whole.find("coordinates") + 12);
  sandbox.write("r", std::string(whole).replace(count_at, 1, "\x7f"));
  CHECK(is_damaged_netcdf_header(sandbox.read("r")));
  CHECK_FALSE(is_damaged_netcdf_header(whole));
  CHECK_THAT(test::refusal([&] { read_restart(sandbox / "r", 2); }), Contains("damaged"));
  CHECK_THAT(test::refusal([&] { NetcdfFile::open(sandbox / "r", false); }), Contains("damaged"));
}

TEST_CASE("A trajectory takes more frames only of its own layout", "[amber][trajectory]") {
  const bool netcdf = GENERATE(false, true);
  const test::Sandbox sandbox;
  TrajectoryLayout layout{sandbox / "t", netcdf, {"coordinates"}, 1};
  for (const double x : {1.0, 2.0}) {
    check_appendable(layout);
    TrajectoryWriter writer(layout, "title");
    writer.add({1, x, state.box, {{x, -1234.5, 3}, {9, 9, 9}}, {}, {}});
    writer.add({2, x, state.box, {}, state.velocities, {}});
  }
  if (netcdf) {
    const NetcdfFile file = NetcdfFile::open(layout.path, false);
    CHECK(file.length("frame") == 2);
    CHECK(file.read("coordinates", 3, 1) == std::vector{2.0, -1234.5, 3.0});
  } else {
    CHECK(sandbox.read("t").substr(81) ==
          "   1.000-1234.50   3.000\n  20.000  21.000  22.000\n"
          "   2.000-1234.50   3.000\n  20.000  21.000  22.000\n");
  }
  layout.atoms = 2;
  CHECK_THAT(test::refusal([&] { check_appendable(layout); }), Contains("-A cannot add"));
}

TEST_CASE("Wrapping moves whole molecules, but not restrained ones", "[amber][wrapping]") {
  md::System system;
  system.masses = {1, 1, 1};
  system.bonds = {{{0, 1}, 1, 1}};
  system.position_restraints = {{2, 1, {}}};
  std::vector<md::Point> positions{{29.5, -1, 5}, {31, -1, 5}, {50, 50, 50}};
  Wrapping(system).apply(positions, {{10, 10, 10}});
  CHECK(positions == std::vector<md::Point>{{-0.5, 9, 5}, {1, 9, 5}, {50, 50, 50}});
}

TEST_CASE("Wrapping gives a truncated octahedron its shape", "[amber][wrapping]") {
  const md::Box box{{10, 10, 10}, {109.4712206, 109.4712206, 109.4712206}};
  md::System system;
  system.masses.assign(200, 1);
  std::vector<md::Point> positions(200);
  for (int i = 0; i < 200; ++i) positions[i] = {3.7 * i, -1.3 * i, 0.61 * i};
  Wrapping(system).apply(positions, box);
  const auto [a, b, c] = md::edges_of(box);
  for (const auto& [x, y, z] : positions) {
    // The corners of this shape lie sqrt(5/12) edges from its middle.
    CHECK(std::hypot(x - (a[0] + b[0] + c[0]) / 2, y - (b[1] + c[1]) / 2, z - c[2] / 2) <= 6.455);
  }
}

}  // namespace
}  // namespace lilliput::io::amber
