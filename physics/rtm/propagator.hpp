// What stays the same while the waves of one shot run.
#pragma once

#include <vector>

#include "physics/rtm/clock.hpp"
#include "physics/rtm/medium.hpp"

namespace lilliput::rtm {

struct Propagator {
  Propagator(const Problem& problem, const Plan& job_plan, const ShotGeometry& shot,
             const TimeAxis& record);

  Exec exec = own_queue();
  const Plan& plan;
  Clock clock;
  Domain domain;
  Medium medium;
  std::vector<Box> active;  ///< by time level
  std::vector<Array<float>> arrays;
  Step step{};  ///< without the wavefield's own pointers
};

}  // namespace lilliput::rtm
