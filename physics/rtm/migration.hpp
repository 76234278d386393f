// Reverse time migration of a survey.
#pragma once

#include <memory>

#include "core/timetable.hpp"
#include "physics/rtm/image.hpp"
#include "physics/rtm/options.hpp"
#include "physics/rtm/plan.hpp"
#include "physics/rtm/scratch.hpp"
#include "physics/rtm/survey.hpp"
#include "physics/rtm/work_done.hpp"

namespace lilliput::rtm {

/// Migrates one shot at a time, and keeps its buffers from one to the next. It runs on the
/// queue of the thread that made it.
class Migration {
 public:
  Migration(const Problem& problem, const ImageOptions& options, const Plan& plan, Scratch& scratch,
            WorkDone& work, Timetable& timetable);
  ~Migration();

  /// Throws RunError if a wavefield blows up or the disk fills.
  ShotImage image_of(const Gather& gather);
  [[nodiscard]] SnapshotTraffic traffic() const;

 private:
  class OnDevice;
  std::unique_ptr<OnDevice> on_device_;
};

/// Migrates every shot in turn and stacks them, for a survey whose shots' images all fit in memory.
Image migrate_survey(const Problem& problem, const ImageOptions& options, const Plan& plan,
                     GatherSource& gathers, Scratch& scratch, Timetable& timetable);

}  // namespace lilliput::rtm
