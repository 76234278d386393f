#pragma once

#include <catch2/catch.hpp>
#include <string>
#include <vector>

#include "io/amber/mdout_reader.hpp"
#include "io/amber/netcdf.hpp"
#include "io/amber/restart.hpp"
#include "io/amber/salt_water.hpp"
#include "tests/support/sandbox.hpp"

namespace lilliput::io::amber {

/// A folder with the prmtop and inpcrd of a small box of salt water.
struct Bench : test::Sandbox {
  SaltWater system;
  std::size_t atoms = system.state.positions.size();

  explicit Bench(int side = 5) : system(build_salt_water(side, 1)) {
    write("prmtop", system.prmtop);
    write_restart(*this / "inpcrd", false, "", system.state);
  }

  test::Outcome attempt(const std::string& settings, const std::string& flags = "") const {
    write("mdin", "test\n &cntrl ntc=2, ntf=2, cut=6, dt=0.001, " + settings + " /\n");
    return lilliput("md " + flags);
  }

  std::vector<EnergyBlock> run(const std::string& settings, const std::string& flags = "") const {
    const test::Outcome outcome = attempt(settings, flags);
    INFO(outcome.err);
    REQUIRE(outcome.status == 0);
    return parse_mdout(read("mdout"));
  }

  Restart restart(const std::string& name = "restrt") const {
    return read_restart(*this / name, atoms);
  }
  std::size_t frames(const std::string& name) const {
    return NetcdfFile::open(*this / name, false).length("frame").value_or(0);
  }
};

}  // namespace lilliput::io::amber
