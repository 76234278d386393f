// Which cores and which GPU each rank takes.
#pragma once

#include <string>
#include <vector>

#include "core/group.hpp"

namespace lilliput {

struct Placement {
  int gpu = 0;
  std::vector<std::string> lines;     ///< one for each rank
  std::vector<std::string> warnings;  ///< at most one for each kind of collision
};

/// Collective, and before any thread starts. What the launcher or the user has set stands. Ranks
/// that were given the same cores divide them, and the ranks of a node take its GPUs in turn.
Placement place_ranks(const Group& world);

/// The `index`th of `count` equal runs of the CPUs; all of them if they are too few.
std::vector<int> share_of_cpus(const std::vector<int>& cpus, int index, int count);

/// As "0-3,8,10-11".
std::string format_cpus(std::vector<int> cpus);

}  // namespace lilliput
