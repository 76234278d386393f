#include <fmt/format.h>

#include <catch2/catch.hpp>
#include <cmath>
#include <filesystem>
#include <random>

#include "core/timetable.hpp"
#include "io/amber/text.hpp"
#include "platforms/math.hpp"
#include "tests/app/md_bench.hpp"

namespace lilliput::io::amber {
namespace {

using Catch::Contains;
namespace fs = std::filesystem;

constexpr const char* every_output =
    ", tempi=300, ig=7, ntpr=20, ntwx=30, ntwv=-1, ntwe=50, ntwr=70, ntave=200, nscm=40";

/// All but the lines on times and files, which start with a bar.
std::string results_in(const std::string& mdout) {
  std::string kept;
  for (Lines lines(mdout); !lines.done();) {
    const std::string_view line = lines.next();
    if (!starts_with(line, "|")) kept += fmt::format("{}\n", line);
  }
  return kept;
}

void check_same_outputs(const Bench& a, const Bench& b, const std::string& suffix = "",
                        const char* restart = "restrt") {
  CHECK(results_in(a.read("mdout" + suffix)) == results_in(b.read("mdout" + suffix)));
  for (const char* name : {"mdcrd", "mden", restart}) {
    CAPTURE(name, suffix);
    CHECK((a.read(name + suffix) == b.read(name + suffix)));
  }
  for (const auto& entry : fs::directory_iterator(b.path())) {
    CHECK_THAT(entry.path().filename().string(), !Contains("checkpoint"));
  }
}

/// Gives the number of stops. With no time allowed, a run stops whenever it first looks up.
int finish_in_pieces(const Bench& bench, const std::string& flags) {
  for (int stops = 0; stops < 5; ++stops) {
    const int status = bench.lilliput("md --resume --max-time 0.001 " + flags).status;
    if (status != 3) return stops;
    const test::Outcome some =
        bench.lilliput("md --resume " + flags, "timeout --preserve-status -s USR1 0.4");
    if (some.status == 0) return stops + 1;
  }
  return bench.lilliput("md --resume " + flags).status == 0 ? 5 : 0;
}

TEST_CASE("A resumed run has the bits of one that never stopped", "[app][md][resume][long]") {
  const std::string control =
      GENERATE("ntt=0", "ntt=3, gamma_ln=5, ntp=1, barostat=2, mcbarint=10",
               "ntt=11, ntp=2, taup=0.02, ioutfm=0, ntwv=0", "ntt=1, nrespa=2");
  CAPTURE(control);
  const Bench whole;
  const Bench pieces;
  whole.run(fmt::format("nstlim=1500{}, {}", every_output, control), "-O -r inpcrd");
  pieces.write("mdin", whole.read("mdin"));
  CHECK(finish_in_pieces(pieces, "-O -r inpcrd") > 0);
  check_same_outputs(whole, pieces, "", "inpcrd");
}

TEST_CASE("Twenty kills cost molecular dynamics nothing", "[app][md][resume][long]") {
  const Bench whole;
  const Bench killed;
  const Stopwatch clock;
  whole.run(fmt::format("nstlim=3000{}, ntt=3, gamma_ln=5, ntp=1, barostat=2", every_output));
  const double seconds = clock.seconds();
  killed.write("mdin", whole.read("mdin"));
  std::mt19937 random(20);
  int kills = 0;
  for (int attempt = 0; attempt < 20; ++attempt) {
    const double moment = std::uniform_real_distribution(0.02, 0.15)(random) * seconds;
    const test::Outcome outcome = killed.lilliput("md --resume --checkpoint-every 0",
                                                  fmt::format("timeout -s KILL {:.3f}", moment));
    INFO(outcome.err);
    REQUIRE((outcome.status == 0 || outcome.status > 3));
    kills += outcome.status == 0 ? 0 : 1;
  }
  CHECK(kills > 0);
  REQUIRE(killed.lilliput("md --resume").status == 0);
  check_same_outputs(whole, killed);
}

TEST_CASE("Resuming keeps the seed, refuses changes and leaves a finished run",
          "[app][md][resume][long]") {
  const Bench bench;
  const std::string settings = "nstlim=20, ntt=3, gamma_ln=5, ig=-1, ntwx=1";
  const test::Outcome stopped = bench.attempt(settings, "--max-time 0.001");
  REQUIRE(stopped.status == 3);
  CHECK_THAT(bench.attempt(settings + ", temp0=310", "--resume").err, Contains("have changed"));
  CHECK_THAT(bench.attempt(settings, "--resume -x other").err, Contains("have changed"));
  fs::rename(bench / "mdcrd", bench / "aside");
  CHECK_THAT(bench.attempt(settings, "--resume").err, Contains("bytes at the checkpoint"));
  fs::rename(bench / "aside", bench / "mdcrd");

  const std::string seed(
      Lines(std::string_view(stopped.out).substr(stopped.out.find("seed ig"))).next());
  CHECK_THAT(bench.attempt(settings, "--resume").out, Contains(seed));
  const std::string mdout = bench.read("mdout");
  CHECK_THAT(bench.attempt(settings, "-O --resume").out, Contains("finished already"));
  CHECK(bench.attempt(settings + ", temp0=310", "-O --resume").status == 2);
  CHECK(bench.read("mdout") == mdout);
  CHECK(bench.frames("mdcrd") == 20);
}

TEST_CASE("One system gives the same bits on any ranks and threads", "[app][md][ranks][long]") {
  // The small box leaves some ranks with nothing, and the large one gives each its neighbours.
  const auto [side, settings] = GENERATE(table<int, std::string>(
      {{5, "nstlim=120, ntt=3, gamma_ln=5, ntp=1, barostat=2, mcbarint=10"},
       {5, "nstlim=120, ntt=11, ntp=2, ntr=1, restraintmask=':1-9', restraint_wt=1"},
       {5, "imin=1, maxcyc=30"},
       {11, "nstlim=60, ntt=11, ntwf=50, ntr=1, restraintmask=':1-99', restraint_wt=1"},
       {11, "nstlim=40, ntc=1, ntf=1, dt=0.0005, nrespa=2"}}));
  const std::string threads = "OMP_WAIT_POLICY=passive OMP_NUM_THREADS=3";
  const Bench alone(side);
  alone.run(fmt::format("{}{}", settings, every_output), "-ref inpcrd");
  for (const std::string& prefix : {test::on_ranks(2), test::on_ranks(3), test::on_ranks(4),
                                    threads, test::on_ranks(2) + " env " + threads}) {
    INFO(prefix);
    const Bench shared(side);
    shared.write("mdin", alone.read("mdin"));
    REQUIRE(shared.lilliput("md -ref inpcrd", prefix).status == 0);
    CHECK(results_in(shared.read("mdout")) == results_in(alone.read("mdout")));
    CHECK((shared.read("restrt") == alone.read("restrt")));
  }
}

TEST_CASE("A skewed cell gives the same bits on any ranks and threads", "[app][md][ranks][long]") {
  const std::string threads = "OMP_WAIT_POLICY=passive OMP_NUM_THREADS=3";
  std::string expected;
  for (const std::string& prefix :
       {std::string("OMP_NUM_THREADS=1"), threads, test::on_ranks(2) + " env " + threads}) {
    INFO(prefix);
    Bench bench(9);
    // The lattice of waters stays whole when the second edge leans by three of its nine cells.
    md::Box& box = bench.system.state.box;
    box.lengths[1] *= std::hypot(1, 1.0 / 3);
    box.angles[2] = std::atan(3) * 180 / pi;
    write_restart(bench / "inpcrd", false, "", bench.system.state);
    bench.write("mdin",
                "test\n &cntrl ntc=2, ntf=2, cut=6, dt=0.0005, nstlim=30, tempi=300, ig=7 /\n");
    REQUIRE(bench.lilliput("md", prefix).status == 0);
    if (expected.empty()) expected = bench.read("restrt");
    CHECK((bench.read("restrt") == expected));
  }
}

TEST_CASE("A run resumes on another number of ranks", "[app][md][ranks][long]") {
  const bool under_pressure = GENERATE(true, false);
  const Bench whole(under_pressure ? 5 : 8);
  const Bench pieces(under_pressure ? 5 : 8);
  whole.run(fmt::format("{}, ntt=1{}", under_pressure ? "nstlim=200, ntp=1" : "nstlim=520",
                        every_output));
  pieces.write("mdin", whole.read("mdin"));
  for (const int ranks : {2, 1, 3}) {
    REQUIRE(pieces.lilliput("md --resume --max-time 0.001", test::on_ranks(ranks)).status == 3);
  }
  REQUIRE(pieces.lilliput("md --resume", test::on_ranks(2)).status == 0);
  check_same_outputs(whole, pieces);
}

// In this run the clusters grow in number, and a water straddles the corner where the slots start.
TEST_CASE("Ranks exclude the same pairs in slots that they have never filled",
          "[app][md][ranks][long]") {
  const Bench whole(8);
  const Bench divided(8);
  whole.run(fmt::format("nstlim=300, ntt=1{}", every_output));
  divided.write("mdin", whole.read("mdin"));
  REQUIRE(divided.lilliput("md", test::on_ranks(4)).status == 0);
  check_same_outputs(whole, divided);
}

void write_group(const Bench& bench, const std::string& settings) {
  std::string group = "# three temperatures\n\n";
  for (const int kelvin : {305, 300, 310}) {
    bench.write(fmt::format("{}.in", kelvin),
                fmt::format("&cntrl ntc=2, ntf=2, cut=6, ntt=3, gamma_ln=5, temp0={}{}, {} /",
                            kelvin, every_output, settings));
    group += fmt::format("-i {}.in\n", kelvin);
  }
  bench.write("group", group);
}

TEST_CASE("Each job of a groupfile gives what it gives alone", "[app][md][group][long]") {
  const Bench bench;
  write_group(bench, "nstlim=60");
  REQUIRE(bench.lilliput("md -i 310.in").status == 0);
  const int ranks = GENERATE(1, 2, 4);
  const test::Outcome outcome =
      bench.lilliput("md -ng 3 -groupfile group -x /dev/null", test::on_ranks(ranks));
  CHECK_FALSE(std::filesystem::exists("/dev/null.000"));
  INFO(outcome.err);
  REQUIRE(outcome.status == 0);
  CHECK((bench.read("restrt.002") == bench.read("restrt")));
  CHECK((bench.read("restrt.001") != bench.read("restrt")));
}

TEST_CASE("The jobs of a groupfile stop and resume together", "[app][md][group][long]") {
  const std::string flags = "-ng 3 -groupfile group";
  const Bench whole;
  const Bench pieces;
  for (const Bench* bench : {&whole, &pieces}) write_group(*bench, "nstlim=400");
  REQUIRE(whole.lilliput("md " + flags).status == 0);
  CHECK(finish_in_pieces(pieces, flags) > 0);
  for (const char* suffix : {".000", ".001", ".002"}) check_same_outputs(whole, pieces, suffix);
}

TEST_CASE("A fault in any job of a groupfile stops all before they start", "[app][md][group]") {
  const auto [line, flags, message] = GENERATE(table<std::string, std::string, std::string>({
      {"-i 300.in", "-ng 3", "has 2 jobs, but -ng is 3"},
      {"-i missing.in", "-ng 2", "missing.in"},
      {"-i 300.in -nonesuch", "-ng 2", "group:2"},
      {"-i 300.in -r restrt.000", "-ng 2", "both the restart and the restart"},
      {"-i 300.in", "-ng 2 -rem 1", "numexchg"},
      {"-i 300.in", "-ng 2 -rem 3", "--rem"},
  }));
  const Bench bench;
  write_group(bench, "nstlim=1");
  bench.write("group", "-i 305.in\n" + line);
  const test::Outcome outcome = bench.lilliput("md -groupfile group " + flags);
  CHECK(outcome.status == 2);
  CHECK_THAT(outcome.err, Contains(message));
  CHECK_FALSE(fs::exists(bench / "mdout.000"));
}

TEST_CASE("Replica exchange is the same on any ranks, stopped or not", "[app][md][group][long]") {
  const std::string flags = "-ng 3 -groupfile group -rem 1";
  const Bench whole;
  const Bench other;
  for (const Bench* bench : {&whole, &other}) write_group(*bench, "nstlim=30, numexchg=12");
  REQUIRE(whole.lilliput("md " + flags).status == 0);
  CHECK_THAT(whole.read("rem.log"),
             Contains("# exchange       12\n") && Contains("    300.00    305.00"));

  REQUIRE(other.lilliput("md --max-time 0.001 " + flags, test::on_ranks(3)).status == 3);
  CHECK(finish_in_pieces(other, flags) > 0);
  CHECK(other.read("rem.log") == whole.read("rem.log"));
  for (const char* suffix : {".000", ".001", ".002"}) check_same_outputs(whole, other, suffix);

  const double last_target = NetcdfFile::open(whole / "mdcrd.001", false).read("temp0", 1, 11)[0];
  CHECK(whole.restart("restrt.001").temperature == last_target);
}

}  // namespace
}  // namespace lilliput::io::amber
