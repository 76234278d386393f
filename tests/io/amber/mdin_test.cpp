#include "io/amber/mdin.hpp"

#include <fmt/format.h>

#include <catch2/catch.hpp>
#include <map>

#include "io/amber/keywords.hpp"
#include "io/amber/text.hpp"
#include "io/files/input_file.hpp"
#include "tests/io/amber/refusal.hpp"
#include "tests/support/sandbox.hpp"

namespace lilliput::io::amber {
namespace {

using Catch::Contains;

Mdin with(const std::string& settings, const std::string& rest = "") {
  return parse_mdin("title\n &cntrl\n" + settings + "\n /\n" + rest, "mdin");
}

TEST_CASE("An mdin means the same however it is typed", "[amber][mdin]") {
  const std::string text = GENERATE(
      "title\n &cntrl\n  nstlim=7, dt=0.002, cut=8.5,\n /\n", "&CNTRL NSTLIM=7 DT=.002 CUT=8.5/",
      "\xEF\xBB\xBF&cntrl nstlim=7,dt=2.D-3,cut=+.85e1&end",
      "R&D, cut=10 /\r\n\r\n $cntrl\r\n\tnstlim\t= 7,,\r\n dt = 2e-3 cut =\r\n8.5\r\n $end\r\n",
      "$Id$\n &cntrl cut=7, ! it's not cut=9 &end\n# dt=1\n nstlim=7., dt=0.002, cut=8.5 / ! done",
      "t\n &ewald /\n &cntrl restraintmask=\"@C1',O/ !\", nstlim=7, dt=0.002, cut=8.5 "
      "/\n&end\nEND\n");
  CAPTURE(text);
  const Mdin mdin = parse_mdin(text, "mdin");
  CHECK(mdin.dynamics.steps == 7);
  CHECK(mdin.dynamics.time_step == 0.002);
  CHECK(mdin.forces().cutoff == 8.5);
  CHECK(mdin.warnings.empty());
}

TEST_CASE("A faulty mdin is refused with its line and cause", "[amber][mdin]") {
  const auto [settings, message] = GENERATE(table<std::string, std::string>({
      {"ntslim=5", "did you mean nstlim?"},
      {"skinnb=2", "move it to &ewald"},
      {"nstlim=ten", "nstlim is \"ten\", which is not a number"},
      {"nstlim=2.5", "not a whole number"},
      {"nstlim=1e30", "at most"},
      {"dt=0,002", "dt takes one value"},
      {"dt=2", "at most 0.05"},
      {"dt=1/500", "ends the namelist"},
      {"dt=", "dt has no value"},
      {"temp0=$TEMP", "shell variable"},
      {"cut=nan", "not finite"},
      {"nsnb=25 cut 10", "nsnb takes one value"},
      {"restraintmask='@CA", "never closed"},
      {"ifqnt=1", "ifqnt asks for quantum mechanics"},
      {"timask1=':1'", "timask1 asks for alchemical"},
      {"ntt=2", "ntt = 2 is not supported"},
      {"ntb=0", "no periodic box"},
      {"ntb=1, ntp=1", "at odds"},
      {"ntp=3", "csurften"},
      {"irest=1", "ntx reads no velocities"},
      {"ntf=2", "nothing holds the hydrogens"},
      {"ntt=1, gamma_ln=2", "no friction"},
      {"ntwv=-1", "needs a NetCDF mdcrd"},
      {"vlimit=2", "vlimit"},
      {"/ cut=9", "cut stands outside its namelist"},
      {"/ &cntrl cut=9", "a second &cntrl"},
      {"/ &qmmm qmcharge=0", "&qmmm is not supported"},
      {"/ &ewald nfft1=64", "give all three"},
      {"nmropt=1 / &wt type='CUT'", "\"CUT\" is not supported"},
  }));
  const std::string& given = settings;
  CHECK_THAT(test::refusal([&] { with(given); }), Contains("mdin:3:") && Contains(message));
}

TEST_CASE("Settings follow from one another as in Amber", "[amber][mdin]") {
  const Mdin restrained = with("ntr=1, nscm=10, ntp=1, fswitch=6");
  CHECK(restrained.dynamics.momentum_interval == 0);
  CHECK_FALSE(restrained.forces().remove_net_force);
  CHECK_FALSE(restrained.forces().dispersion_correction);
  CHECK(restrained.dynamics.pressure.barostat == md::Barostat::berendsen);
  CHECK(with("").forces().remove_net_force);
  CHECK_FALSE(with("imin=1").forces().remove_net_force);
  CHECK(with("ntwx=5, ntwv=-1").intervals().velocities == 5);
}

TEST_CASE("A seed is drawn unless one is given", "[amber][mdin]") {
  CHECK(with("ig=42").dynamics.seed == 42);
  CHECK(with("ig=-1").dynamics.seed != with("").dynamics.seed);
}

TEST_CASE("What follows the namelists counts only with nmropt = 1", "[amber][mdin]") {
  const std::string rest =
      " &wt type='TEMP0', istep2=9, value1=1, value2=2 /\n &wt type='DUMPFREQ', istep1=4 /\n"
      " &wt type='END' /\nDISANG=in/a.rst\nLISTOUT=POUT\nDUMPAVE = b.dat\n";
  const Mdin on = with("nmropt=1", rest);
  REQUIRE(on.dynamics.ramps.size() == 1);
  CHECK(on.dynamics.ramps[0].last_step == 9);
  CHECK(on.intervals().restraints == 4);
  CHECK(on.geometric_restraints.file == "in/a.rst");
  CHECK(on.geometric_restraints.value_file == "b.dat");

  const Mdin off = with("", rest);
  CHECK(off.dynamics.ramps.empty());
  CHECK(off.geometric_restraints.file.empty());
  CHECK(off.warnings.size() == 4);
}

TEST_CASE("Arrays are gathered from indices and repeats", "[amber][mdin]") {
  const auto file = parse_namelists("&rst igr1(2)=5, 2*7, igr1(1)=3 atnam='C1''','N' /", "f");
  CHECK(file.namelists[0].integers("igr1") == std::vector<std::int64_t>{3, 5, 7, 7});
  CHECK(file.namelists[0].texts("atnam") == std::vector<std::string>{"C1'", "N"});
  CHECK_THAT(test::refusal([] { parse_namelists("&rst igr1=99999999999*1 /", "f"); }),
             Contains("repeats make more"));
  CHECK_THAT(test::refusal(
                 [] { parse_namelists("&rst atnam=9999*" + std::string(999, 'C') + " /", "f"); }),
             Contains("repeats make more"));
}

TEST_CASE("The manual lists every keyword with its true status", "[amber][mdin]") {
  const std::map<Support, std::string> status{{Support::supported, "supported"},
                                              {Support::no_effect, "no effect"},
                                              {Support::refused, "refused"}};
  const std::string manual = read_file(test::fixture("../docs/mdin.md"));
  for (const Keywords& group : known_keywords()) {
    for (const std::string_view entry : words(group.names)) {
      const std::string name = fmt::format("`{}`", entry.substr(0, entry.find('=')));
      const std::string columns =
          fmt::format("| &{} | {} |", group.namelist, status.at(group.support));
      bool listed = false;
      for (Lines lines(manual); !lines.done();) {
        const std::string_view line = lines.next();
        const std::size_t end = line.find(columns);
        listed |= end != std::string_view::npos && line.find(name) < end;
      }
      CAPTURE(name, columns);
      CHECK(listed);
    }
  }
}

}  // namespace
}  // namespace lilliput::io::amber
