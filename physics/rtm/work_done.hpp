#pragma once

#include <functional>
#include <utility>

#include "platforms/math.hpp"

namespace lilliput::rtm {

/// Phases of the timetable.
inline constexpr const char* waiting_for_halos = "waiting for halos";
inline constexpr const char* copying_halos = "copying halos";

/// Counts a rank's cell updates, of which Plan::cell_updates is the whole job's total.
class WorkDone {
 public:
  /// Called every few steps with the count so far. It may throw, which abandons the shot.
  using Watcher = std::function<void(double cell_updates)>;

  WorkDone() = default;
  explicit WorkDone(Watcher watcher) : watcher_(std::move(watcher)) {}

  void add(Index cells) { cells_ += static_cast<double>(cells); }
  /// The ranks of a crew must call this equally often.
  void show() const {
    if (watcher_) watcher_(cells_);
  }

 private:
  Watcher watcher_;
  double cells_ = 0;
};

}  // namespace lilliput::rtm
