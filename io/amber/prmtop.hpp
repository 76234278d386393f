// Amber's topology file, as written by tleap, ParmEd and CHAMBER.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "io/amber/labels.hpp"
#include "physics/md/system.hpp"

namespace lilliput::io::amber {

/// The settings of an mdin that decide which terms of a prmtop are used.
struct TopologyOptions {
  bool constrain_hydrogens = false;         ///< ntc = 2
  bool hydrogen_bond_energies = true;       ///< ntf = 1
  std::optional<bool> ion_induced_dipoles;  ///< lj1264; unset: wherever the prmtop has the term
};

struct Topology {
  std::string title;
  md::System system;
  Labels labels;
};

/// Throws InputError for a damaged file, and for any section that could hold an energy term that
/// Lilliput lacks. `file` is the name to give in messages.
Topology parse_prmtop(std::string_view text, const std::string& file,
                      const TopologyOptions& options);

}  // namespace lilliput::io::amber
