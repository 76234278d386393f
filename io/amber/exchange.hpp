// Temperature replica exchange as Amber's users know it: -rem 1, numexchg and rem.log.
#pragma once

#include <string>
#include <vector>

#include "io/amber/job.hpp"
#include "physics/md/replica_exchange.hpp"

namespace lilliput::io::amber {

/// Throws InputError unless the mdin has numexchg just when there is to be an exchange, and suits
/// it.
void check_exchange_settings(const Mdin& mdin, bool exchanging);

/// What replicas must know of one another.
struct ReplicaSummary {
  double temperature, time_step;
  long interval, steps;
  std::size_t atoms;
  std::uint64_t seed;
};

ReplicaSummary summary_of(const Job& job);

/// Throws InputError unless the replicas agree in all but their temperatures, and differ in those.
md::Ladder ladder_of(const std::vector<ReplicaSummary>& replicas);

std::string remlog_heading(const Job& job);

/// The lines of one exchange, which counts from 1.
std::string remlog_record(long number, const std::vector<md::ReplicaState>& states,
                          const md::Ladder& before, const md::Ladder& after);

}  // namespace lilliput::io::amber
