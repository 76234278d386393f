#include "io/amber/exchange.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"

namespace lilliput::io::amber {

void check_exchange_settings(const Mdin& mdin, bool exchanging) {
  const Namelist& cntrl = mdin.cntrl;
  if ((mdin.exchange_interval > 0) != exchanging) {
    cntrl.refuse("numexchg", "replica exchange needs both numexchg, in dynamics, and -rem 1",
                 "give both, or neither");
  }
  if (!exchanging) return;
  const md::DynamicsSettings& run = mdin.dynamics;
  const auto ramps_target = [](const md::Ramp& ramp) {
    return ramp.quantity == md::Ramp::Quantity::target_temperature;
  };
  if (run.temperature.thermostat == md::Thermostat::none || run.temperature.target == 0 ||
      std::any_of(run.ramps.begin(), run.ramps.end(), ramps_target)) {
    cntrl.refuse("ntt", "a replica needs a thermostat with a fixed target",
                 "set ntt = 3 and temp0, with no TEMP0 ramp");
  }
  if (!mdin.forms.netcdf_trajectory) {
    cntrl.refuse("ioutfm", "ioutfm = 0 is not supported in replica exchange", "set ioutfm = 1");
  }
}

ReplicaSummary summary_of(const Job& job) {
  const md::DynamicsSettings& run = job.mdin.dynamics;
  return {run.temperature.target,           run.time_step, job.mdin.exchange_interval, run.steps,
          job.topology.labels.atom_count(), run.seed};
}

md::Ladder ladder_of(const std::vector<ReplicaSummary>& replicas) {
  md::Ladder ladder{{}, std::vector<double>(replicas.size())};
  const ReplicaSummary& first = replicas.front();
  for (const ReplicaSummary& replica : replicas) {
    const std::string place = fmt::format("replica {}", ladder.targets.size() + 1);
    if (replica.interval != first.interval || replica.steps != first.steps ||
        replica.time_step != first.time_step || replica.atoms != first.atoms) {
      throw InputError{place,
                       "its nstlim, numexchg, dt or number of atoms is not that of the first",
                       "let the replicas differ in temp0 only"};
    }
    if (std::count(ladder.targets.begin(), ladder.targets.end(), replica.temperature) != 0) {
      throw InputError{place, fmt::format("another replica is at {} K too", replica.temperature),
                       "give each its own temp0; with irest = 1 it comes from a replica's restart"};
    }
    ladder.targets.push_back(replica.temperature);
  }
  return ladder;
}

std::string remlog_heading(const Job& job) {
  return fmt::format(
      "# Replica Exchange log file\n# numexchg is {:10}\n# REMD filenames:\n#   remlog= {}\n#   "
      "remtype= rem.type\n"
      "# Rep#, Velocity Scaling, T, Eptot, Temp0, NewTemp0, Success rate (i,i+1), ResStruct#\n",
      job.mdin.dynamics.steps / job.mdin.exchange_interval, job.request.remlog);
}

std::string remlog_record(long number, const std::vector<md::ReplicaState>& states,
                          const md::Ladder& before, const md::Ladder& after) {
  std::string text = fmt::format("# exchange {:8}\n", number);
  const std::vector<int> by_rung = before.by_rung();
  for (std::size_t replica = 0; replica < states.size(); ++replica) {
    const double old_target = before.targets[replica];
    const double new_target = after.targets[replica];
    const auto rung = std::find(by_rung.begin(), by_rung.end(), replica) - by_rung.begin();
    const double energy = states[replica].potential;
    // Amber's success rate supposes that a pair has had a try at half of the exchanges.
    text += fmt::format("{:2}{:10.2f}{:10.2f} {:9.{}f}{:10.2f}{:10.2f}{:10.2f}{:8}\n", replica + 1,
                        new_target == old_target ? -1 : std::sqrt(new_target / old_target),
                        states[replica].temperature, energy, std::abs(energy) < 999999 ? 2 : 0,
                        old_target, new_target,
                        2 * after.trades[rung] / static_cast<double>(number), -1);
  }
  return text;
}

}  // namespace lilliput::io::amber
