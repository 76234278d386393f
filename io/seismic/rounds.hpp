// Runs a rank's shots: one at a time on the whole device, or several side by side.
#pragma once

#include <atomic>
#include <deque>
#include <exception>
#include <functional>
#include <vector>

#include "io/seismic/shot_work.hpp"
#include "platforms/side_by_side.hpp"

namespace lilliput::io {

class Rounds {
 public:
  /// `watcher` hears of all workers' cell updates, on the calling thread. If it throws, or any shot
  /// does, or a stop is requested, the others are abandoned. The timetable is the first worker's.
  Rounds(ShotWork& work, int workers, Timetable& timetable, rtm::WorkDone::Watcher watcher);

  struct Outcome {
    std::vector<FinishedShot> finished;
    std::exception_ptr failure;  ///< the first
  };

  /// Takes up to one shot for each worker.
  Outcome run(const std::vector<std::int64_t>& shots);

 private:
  struct Desk {
    rtm::WorkDone done;
    Timetable timetable;
    std::atomic<double> cell_updates = 0;
  };

  void hear(int worker, double cell_updates);

  ShotWork& work_;
  Timetable& timetable_;
  rtm::WorkDone::Watcher watcher_;
  SideBySide threads_;
  std::deque<Desk> desks_;
  std::atomic<bool> has_failed_ = false;
};

}  // namespace lilliput::io
