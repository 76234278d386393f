// A host's threads at work on a step. The step is a chain of stages, each of many small tasks, and
// a thread that has to wait fills the time with tasks that no stage depends on. All sums are
// integers, so it changes no bit which thread takes which task.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <vector>

#include "core/group.hpp"
#include "platforms/math.hpp"

namespace lilliput::md {

int worker_count();

struct Range {
  int first = 0, end = 0;

  bool holds(int index) const { return index >= first && index < end; }
  int size() const { return end - first; }

  /// One of `parts` that are as equal as can be.
  Range part(int index, int parts) const {
    const auto start = [&](Index i) { return first + static_cast<int>(i * size() / parts); };
    return {start(index), start(index + 1)};
  }
};

/// Numbered tasks, dealt to the workers in runs. Neighbouring tasks lie near each other in space,
/// so a run is a region, whose data stay in one core's cache from step to step.
class Tasks {
 public:
  static constexpr int none = -1;
  Tasks();

  /// Each worker's run is in proportion to the tasks that it has got through lately.
  void deal(Range range);
  /// In the proportions that `other` was last dealt in.
  void deal_like(const Tasks& other, Range range);
  void deal_evenly(Range range) { deal_like(*this, range); }

  /// The first that is left of the worker's own run.
  int take(int worker);
  /// From the nearest run that has any left, at its nearer end.
  int steal(int worker);

 private:
  friend class Crew;
  struct alignas(128) Hand {
    std::atomic<std::uint64_t> left{0};  ///< the first task, and above it the end
    int taken = 0;
  };
  void lay_out(Range range, const std::vector<double>& shares);

  std::vector<Hand> hands_;
  std::vector<double> shares_;
  alignas(128) std::atomic<int> unfinished_{0};
  alignas(128) std::atomic<bool> all_taken_{false};
};

struct Stage {
  using Work = std::function<void(int worker, int task)>;
  using Post = std::function<void(Messages&)>;

  Tasks* tasks;
  Work work;
  /// Posts messages when the tasks are done. The stage ends when those have arrived.
  Post post = {};
  /// Whether its tasks may be taken before their turn.
  bool loose = false;
};

class Crew {
 public:
  explicit Crew(const Group& ranks) : alone_(ranks.count() == 1), messages_(ranks) {}

  /// Each stage but a loose one starts when all before it have ended. Its tasks must be dealt.
  void run(const char* label, const std::vector<Stage>& stages);

  /// The seconds that the first worker has spent in `run` on anything but waiting, since last
  /// asked.
  double take_busy_seconds();

 private:
  class Worker;
  bool posts(const Stage& stage) const { return !alone_ && stage.post; }

  bool alone_;
  Messages messages_;
  double busy_seconds_ = 0;
};

}  // namespace lilliput::md
