// Shares a survey's shots among ranks, and keeps those that are finished through a stop or a crash.
#pragma once

#include <string>

#include "core/group.hpp"
#include "core/timetable.hpp"
#include "io/seismic/checkpoint_folder.hpp"
#include "io/seismic/shot_work.hpp"
#include "physics/rtm/plan.hpp"

namespace lilliput::io {

struct Batch {
  [[nodiscard]] int crews() const { return world.count() / crew.count(); }

  std::string title;  ///< for the progress bar
  Group world;
  Group crew;
  bool resume = false;
};

/// Collective. Gives false if `resume` found the job finished already. Throws Stopped, on every
/// rank, if asked to stop before the last shot.
bool run_batch(const Batch& batch, const rtm::Plan& plan, CheckpointFolder& folder, ShotWork& work,
               Timetable& timetable);

}  // namespace lilliput::io
