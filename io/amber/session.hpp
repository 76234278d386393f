// Jobs that run in step and share their checkpoints' steps: a single one, or all of a replica
// exchange.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/group.hpp"
#include "io/amber/replica.hpp"
#include "io/amber/run.hpp"

namespace lilliput::io::amber {

/// Every call is collective over `everyone`.
class Session {
 public:
  /// This rank's `team` has the `jobs` from number `first` on, of `count` in all. Checks that they
  /// may run, and finds where they left off; throws InputError, and writes nothing.
  Session(std::vector<Job> jobs, int first, int count, Group team, Group everyone,
          const RunOptions& options);

  [[nodiscard]] const std::vector<Job>& jobs() const { return jobs_; }

  enum class Status { waiting, running, stopped, finished };
  [[nodiscard]] Status status() const { return status_; }
  [[nodiscard]] long steps_done() const { return step_; }

  /// Sets up the device, opens the outputs and queues the first steps. A minimisation runs to its
  /// end here, or throws Stopped.
  void start(Background& background, Timetable& timetable);
  /// Waits for the steps that are queued, and queues the next, unless it finishes or stops. Small
  /// systems that take turns at this keep one GPU busy together.
  void go_on(Timetable& timetable);

 private:
  void find_checkpoints();
  void resume_from(long step);
  void begin_leg();
  void end_leg(Timetable& timetable);
  void exchange(long number);
  void save_checkpoints(Timetable& timetable);
  void finish(Timetable& timetable);

  /// A value for each job of the session, from those of this team's.
  template <class T>
  std::vector<T> pooled(const std::vector<T>& own) const;

  std::vector<Job> jobs_;
  int first_;
  int count_;
  Group team_;
  Group everyone_;
  RunOptions options_;

  Status status_ = Status::waiting;
  bool was_finished_ = false;  ///< by an earlier run
  std::vector<std::optional<Checkpoint>> resumed_;
  std::vector<std::unique_ptr<Replica>> replicas_;
  md::Ladder ladder_;
  std::uint64_t exchange_seed_ = 0;

  // A leg is the steps between two looks at the clock, the signals and the other ranks.
  long step_ = 0;  ///< where this leg began
  long leg_end_ = 0;
  long leg_length_ = 0;  ///< 0 until the pace is known
  Stopwatch leg_clock_;
  Stopwatch checkpoint_clock_;
};

}  // namespace lilliput::io::amber
