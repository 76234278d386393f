// All the input of one `lilliput md` run, read and checked against itself.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/amber/mdin.hpp"
#include "io/amber/prmtop.hpp"
#include "io/amber/trajectory.hpp"
#include "io/files/fingerprint.hpp"
#include "physics/md/plan.hpp"

namespace lilliput::io::amber {

/// The command line. The names of the files are Amber's defaults.
struct Request {
  std::string mdin = "mdin";
  std::string prmtop = "prmtop";
  std::string inpcrd = "inpcrd";
  std::string refc = "refc";
  std::string mdout = "mdout";
  std::string restrt = "restrt";
  std::string mdcrd = "mdcrd";
  std::string mdvel = "mdvel";
  std::string mdfrc = "mdfrc";
  std::string mden = "mden";
  std::string mdinfo = "mdinfo";
  std::string logfile;  ///< takes a copy of the table of times, if named
  std::string remlog;   ///< named for the first replica of an exchange only
  bool overwrite = false;
  bool append = false;
  md::Precision precision = md::Precision::mixed;
  md::DirectSpace direct_space = md::DirectSpace::automatic;
};

struct Job {
  Request request;
  Mdin mdin;
  Topology topology;
  md::State start;
  md::Plan plan;
  Fingerprint fingerprint;  ///< of all that decides what the outputs hold
};

/// Writes nothing. Throws InputError for any fault in the input.
Job load_job(const Request& request);

/// Those of mdcrd, mdvel and mdfrc that the job writes.
std::vector<TrajectoryLayout> trajectories_of(const Job& job);

/// Whether the run writes its restart over the coordinates that it starts from.
bool replaces_its_start(const Request& request);

/// Where a negative ntwr keeps the restart of a step.
std::string numbered_restart(const Request& request, long step);

}  // namespace lilliput::io::amber
