// Amber's control file.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "io/amber/namelist.hpp"
#include "io/amber/prmtop.hpp"
#include "physics/md/settings.hpp"

namespace lilliput::io::amber {

/// The form of the output files; md::OutputIntervals says when they are written.
struct OutputForms {
  bool netcdf_restart = true;              ///< ntxo
  bool netcdf_trajectory = true;           ///< ioutfm
  bool numbered_restarts = false;          ///< ntwr < 0
  bool velocities_with_positions = false;  ///< ntwv = -1
  bool forces_with_positions = false;      ///< ntwf = -1
  bool wrap = false;                       ///< iwrap
  std::size_t trajectory_atoms = 0;        ///< ntwprt; 0 is all
  long running_averages = 0;               ///< ntave
};

/// What ntr = 1 restrains: the atoms of a mask, or else those of the group input.
struct PositionRestraintInput {
  bool wanted = false;
  std::string mask;
  double weight = 0;
  std::vector<LooseLine> groups;
};

/// Where nmropt = 1 finds its restraints, and where it logs their values.
struct GeometricRestraintInput {
  std::string file;               ///< DISANG
  std::vector<Namelist> in_mdin;  ///< &rst namelists, read if there is no such file
  std::string value_file;         ///< DUMPAVE
};

struct Mdin {
  std::string text;
  Namelist cntrl;  ///< as given, to place the faults that show only beside the other files
  std::vector<std::string> warnings;

  bool minimise = false;
  md::DynamicsSettings dynamics;
  md::MinimisationSettings minimisation;
  long exchange_interval = 0;    ///< nstlim, if numexchg is set; `dynamics.steps` is their product
  bool read_velocities = false;  ///< ntx
  double start_time = 0;         ///< t
  TopologyOptions topology;
  OutputForms forms;
  PositionRestraintInput position_restraints;
  GeometricRestraintInput geometric_restraints;

  [[nodiscard]] const md::ForceSettings& forces() const {
    return minimise ? minimisation.forces : dynamics.forces;
  }
  [[nodiscard]] long last_step() const {
    return minimise ? minimisation.max_cycles : dynamics.steps;
  }
  [[nodiscard]] const md::OutputIntervals& intervals() const {
    return minimise ? minimisation.output : dynamics.output;
  }
};

/// Throws InputError for any setting that is malformed, unknown, unsupported or at odds with
/// another. Draws the seed if ig is -1. `file` is the name to give in messages.
Mdin parse_mdin(std::string_view text, const std::string& file);

}  // namespace lilliput::io::amber
