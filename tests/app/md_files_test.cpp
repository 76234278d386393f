#include <catch2/catch.hpp>
#include <filesystem>

#include "io/amber/text.hpp"
#include "tests/app/md_bench.hpp"

namespace lilliput::io::amber {
namespace {

using Catch::Contains;
namespace fs = std::filesystem;

TEST_CASE("Each output goes where its flag says", "[app][md]") {
  const Bench bench;
  bench.run("nstlim=6, ntpr=4, ntwx=2, ntwv=3, ntwf=6, ntwe=3, ntwr=-3",
            "-r r -x x -v v -frc f -e e -inf info -l log -AllowSmallBox");
  CHECK(bench.frames("x") == 3);
  CHECK(bench.frames("v") == 2);
  CHECK(bench.frames("f") == 1);
  CHECK(bench.restart("r_3").time == Approx(0.003));
  CHECK(bench.restart("r_6").positions == bench.restart("r").positions);
  CHECK_THAT(bench.read("e"),
             Contains("L0  Nsteps") && Contains("L0        3") && Contains("L0        6"));
  CHECK_THAT(bench.read("info"), Contains("NSTEP =        6") && Contains("time remaining"));
  CHECK_THAT(bench.read("log"), Contains("read input"));
  CHECK_THAT(bench.read("mdout"), Contains("O V E R       6 S T E P S") && Contains("ns/day"));
}

TEST_CASE("Outputs are kept without -O, and grow with -A", "[app][md][long]") {
  const Bench bench;
  bench.run("nstlim=2, ntwx=1");
  const std::string first = bench.read("mdout");
  const test::Outcome refused = bench.attempt("nstlim=2, ntwx=1");
  CHECK(refused.status == 2);
  CHECK_THAT(refused.err, Contains("exists already"));
  CHECK(bench.attempt("nstlim=2, ntwx=1, ntwprt=5", "-A").status == 2);
  CHECK(bench.read("mdout") == first);

  const auto blocks = bench.run("irest=1, ntx=5, nstlim=2, ntwx=1", "-A -c restrt");
  CHECK(starts_with(bench.read("mdout"), first));
  CHECK(blocks.back().at("TIME(PS)") == 0.004);
  CHECK(bench.frames("mdcrd") == 4);
}

TEST_CASE("Bad input to md leaves every file as it was", "[app][md]") {
  const auto [settings, flags, message] = GENERATE(table<std::string, std::string, std::string>({
      {"ntwx=1", "-x prmtop", "both the prmtop and the trajectory"},
      {"ntwx=1", "-x ./mdout", "both the mdout and the trajectory"},
      {"ntwx=1", "-x nowhere/x", "cannot write"},
      {"ntwx=1", "-x /dev/zero", "trajectory cannot go to a pipe or a device"},
      {"", "-r stdout", "restart cannot go to a pipe or a device"},
      {"cut=9", "", "half the width of the box"},
      {"irest=1, ntx=5", "", "no velocities"},
      {"ntr=1, restraintmask=':1', restraint_wt=1", "", "-ref"},
      {"ntr=1, restraintmask=':wat', restraint_wt=1", "-ref inpcrd", "selects no atom"},
      {"nmropt=1 /\nDISANG=inpcrd\n&ewald", "", "no line that starts &rst"},
      {"", "-c prmtop", "number of atoms"},
      {"", "-cpin c", "-cpin is not supported"},
      {"", "--precision half", "--precision"},
  }));
  const Bench bench;
  bench.write("mdout", "earlier");
  const test::Outcome outcome = bench.attempt(settings, "-O " + flags);
  CHECK(outcome.status == 2);
  CHECK_THAT(outcome.err, Contains(message));
  CHECK(bench.read("mdout") == "earlier");
  CHECK(bench.read("prmtop") == bench.system.prmtop);
}

TEST_CASE("A dry run of md prints the plan and writes nothing", "[app][md]") {
  const Bench bench;
  const test::Outcome outcome = bench.attempt("nstlim=1000, ntwx=10", "--dry-run");
  CHECK(outcome.status == 0);
  CHECK_THAT(outcome.out, Contains("371 atoms") && Contains("1000 steps of 1 fs"));
  CHECK(std::distance(fs::directory_iterator(bench.path()), {}) == 3);
}

TEST_CASE("The seed that was drawn repeats the run", "[app][md][long]") {
  const Bench bench;
  const std::string settings = "nstlim=5, ntt=3, gamma_ln=5, tempi=300, ig=";
  bench.run(settings + "-1", "-r first");
  const std::string mdout = bench.read("mdout");
  const std::string seed(
      words(Lines(std::string_view(mdout).substr(mdout.find("seed ig"))).next())[3]);
  bench.run(settings + seed, "-O");
  CHECK(bench.restart().positions == bench.restart("first").positions);
}

TEST_CASE("Minimisation pulls apart waters that overlap", "[app][md][long]") {
  const std::string constraints = GENERATE("ntc=1, ntf=1", "ntc=2, ntf=2");
  Bench bench;
  auto& positions = bench.system.state.positions;
  for (int atom = 2; atom < 5; ++atom) {
    positions[atom] = positions[atom + 3];
    positions[atom][0] += 0.2;
  }
  write_restart(bench / "inpcrd", true, "", bench.system.state);
  const auto blocks = bench.run("imin=1, maxcyc=150, ntpr=150, " + constraints);
  CHECK(blocks.front().at("ENERGY") > 1e4);
  CHECK(blocks.back().at("ENERGY") <
        -10 * bench.system.water_count);  // the liquid has -9.8 a molecule
  const auto again = bench.run("imin=1, maxcyc=1, " + constraints, "-O -c restrt");
  CHECK(again.front().at("EEL") == Approx(blocks.back().at("EEL")).margin(0.01));
}

TEST_CASE("A run that blows up names the step and keeps its last good restart", "[app][md][long]") {
  const Bench bench;
  bench.run("imin=1, maxcyc=20", "-r start");
  const test::Outcome outcome =
      bench.attempt("nstlim=500, ntc=1, ntf=1, dt=0.005, tempi=300, ig=1, ntwr=1", "-O -c start");
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.err, Contains("step") && Contains("atom"));
  CHECK_THAT(bench.read("mdout"), Contains("error"));
  CHECK(bench.restart().time > 0);
}

TEST_CASE("A full disk fails the run", "[app][md][long]") {
  const test::Outcome outcome =
      Bench().attempt("nstlim=2, ntwx=1", "-o /dev/full -r /dev/null -x /dev/null");
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.err, Contains("/dev/full") && Contains("No space"));
}

}  // namespace
}  // namespace lilliput::io::amber
