// A system that needs no input file: sodium chloride in water.
#pragma once

#include <string>

#include "physics/md/system.hpp"

namespace lilliput::io::amber {

/// The ions come first, sodium and chloride in turn, and then the waters as O, H, H.
struct SaltWater {
  int ion_count = 0;
  int water_count = 0;
  std::string prmtop;
  md::State state;
};

/// TIP3P water (Jorgensen et al., 1983) and the ions of Joung and Cheatham (2008), on a cubic
/// lattice of `side`^3 sites at about the liquid's density, the waters turned at random.
SaltWater build_salt_water(int side, int ion_pairs);

}  // namespace lilliput::io::amber
