// Temperature replica exchange (Sugita and Okamoto, 1999). Replicas keep their coordinates and
// trade their target temperatures.
#pragma once

#include <cstdint>
#include <vector>

namespace lilliput::md {

struct ReplicaState {
  double potential = 0;
  double external = 0;     ///< P V - gamma A; 0 at constant volume
  double temperature = 0;  ///< of its velocities
};

/// The targets of the replicas, which must all differ, and how often neighbours have traded them.
struct Ladder {
  std::vector<double> targets;  ///< by replica
  std::vector<double> trades;   ///< by rung from the coldest, with the rung above

  /// The replicas from the coldest to the hottest.
  std::vector<int> by_rung() const;

  /// Offers a trade to every other pair of neighbours: from the coldest rung up in odd exchanges,
  /// and from the second in even ones. Metropolis's rule decides.
  void exchange(const std::vector<ReplicaState>& states, std::uint64_t seed, long number);
};

}  // namespace lilliput::md
