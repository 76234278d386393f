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

  /// Throws Stopped, after a checkpoint, if it was asked to.
  void run(Background& background, Timetable& timetable);

 private:
  using Replicas = std::vector<std::unique_ptr<Replica>>;

  void find_checkpoints();
  void resume_from(long step);
  void integrate(const Replicas& replicas, Timetable& timetable);
  void exchange(const Replicas& replicas, long number);
  void save_checkpoints(const Replicas& replicas, Timetable& timetable);

  /// A value for each job of the session, from those of this team's.
  template <class T>
  std::vector<T> pooled(const std::vector<T>& own) const;

  std::vector<Job> jobs_;
  int first_;
  int count_;
  Group team_;
  Group everyone_;
  RunOptions options_;

  bool is_finished_ = false;
  std::vector<std::optional<Checkpoint>> resumed_;
  long step_ = 0;
  md::Ladder ladder_;
  std::uint64_t exchange_seed_ = 0;
};

}  // namespace lilliput::io::amber
