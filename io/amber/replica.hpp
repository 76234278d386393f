// One job on its way from its first output, or a checkpoint, to its last.
#pragma once

#include <optional>

#include "core/group.hpp"
#include "io/amber/logs.hpp"

namespace lilliput::io::amber {

/// All ranks of the `team` compute, and its first writes.
class Replica {
 public:
  /// `resumed` is the checkpoint to go on from, whose seed and start the job has taken. Sets up the
  /// device, and touches no file.
  Replica(const Job& job, int index, Group team, Background& background,
          std::optional<Checkpoint> resumed);

  /// Cuts the outputs back to the checkpoint, which must be committed by now, and opens them.
  void open_outputs();

  /// Of the present step, once all its outputs are on the disk.
  void stage_checkpoint(const md::Ladder& ladder);
  void commit_checkpoint() const;
  void remove_checkpoint() const;

  /// Throws Stopped if it was asked to. A minimisation resumes from its start.
  void minimise();
  void finish_batch();
  void change_temperature(double target);
  /// Closes mdout, whose last line then tells --resume that this job has finished.
  void conclude(Timetable& timetable);

  [[nodiscard]] md::Dynamics& dynamics() { return *dynamics_; }
  [[nodiscard]] DynamicsLog& log() { return log_; }
  [[nodiscard]] Outputs& outputs() { return outputs_; }

 private:
  template <class Work>
  void noting_failure(Work work);

  const Job& job_;
  Group team_;
  CheckpointStore store_;
  Checkpoint opening_;
  Outputs outputs_;
  DynamicsLog log_;
  std::unique_ptr<md::Dynamics> dynamics_;  ///< none in a minimisation
  bool is_open_ = false;
};

enum class Ending { none, this_job, another_job };

/// Whether the job's mdout ends as that of a finished run does, and whose run that was.
Ending ending_of_mdout(const Job& job);

}  // namespace lilliput::io::amber
