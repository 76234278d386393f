// Reverse time migration of a survey.
#pragma once

#include <memory>

#include "core/timetable.hpp"
#include "physics/rtm/options.hpp"
#include "physics/rtm/plan.hpp"
#include "physics/rtm/scratch.hpp"
#include "physics/rtm/stacks.hpp"
#include "physics/rtm/survey.hpp"
#include "physics/rtm/work_done.hpp"

namespace lilliput::rtm {

/// Migrates one shot at a time, and keeps its buffers from one to the next.
class Migration {
 public:
  Migration(const Problem& problem, const ImageOptions& options, const Plan& plan, Scratch& scratch,
            WorkDone& work, Timetable& timetable);
  ~Migration();

  /// Adds the whole shot or, if it throws, none of it. Throws RunError if a wavefield blows up or
  /// the disk fills.
  void add_shot(const Gather& gather, Stacks& stacks);
  [[nodiscard]] SnapshotTraffic traffic() const;

 private:
  class OnDevice;
  std::unique_ptr<OnDevice> on_device_;
};

/// Migrates and stacks every shot in turn. The crew's first rank gets the image.
Image migrate_survey(const Problem& problem, const ImageOptions& options, const Plan& plan,
                     GatherSource& gathers, Scratch& scratch, Timetable& timetable);

}  // namespace lilliput::rtm
