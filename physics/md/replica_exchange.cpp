#include "physics/md/replica_exchange.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/random.hpp"
#include "physics/md/engine.hpp"
#include "physics/md/units.hpp"

namespace lilliput::md {

std::vector<int> Ladder::by_rung() const {
  std::vector<int> replicas(targets.size());
  std::iota(replicas.begin(), replicas.end(), 0);
  std::sort(replicas.begin(), replicas.end(),
            [this](int a, int b) { return targets[a] < targets[b]; });
  return replicas;
}

void Ladder::exchange(const std::vector<ReplicaState>& states, std::uint64_t seed, long number) {
  const RandomStream random{seed, Purpose::exchanges};
  const auto enthalpy = [&](int replica) {
    return states[replica].potential + states[replica].external;
  };
  const std::vector<int> replicas = by_rung();
  for (std::uint32_t rung = (number + 1) % 2; rung + 1 < replicas.size(); rung += 2) {
    const int cold = replicas[rung];
    const int hot = replicas[rung + 1];
    const double gain =
        (1 / targets[cold] - 1 / targets[hot]) * (enthalpy(cold) - enthalpy(hot)) / boltzmann;
    if (std::log(random.uniform<double>(number, rung)[0]) >= gain) continue;
    std::swap(targets[cold], targets[hot]);
    ++trades[rung];
  }
}

}  // namespace lilliput::md
