// Shares a survey's shots among ranks, and keeps those that are finished through a stop or a crash.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "core/group.hpp"
#include "core/timetable.hpp"
#include "io/seismic/checkpoint_folder.hpp"
#include "physics/rtm/plan.hpp"
#include "physics/rtm/work_done.hpp"

namespace lilliput::io {

/// What differs between modelling and migration.
class ShotWork {
 public:
  virtual ~ShotWork() = default;

  // On the first rank, before the shots.
  [[nodiscard]] virtual bool output_is_finished() const = 0;
  /// Forgets what was restored.
  virtual void begin() = 0;
  /// Throws InputError if the piece cannot be used.
  virtual void restore(const hdf5::Reader& piece) = 0;

  // On every rank.
  /// Does a whole shot or, if it throws, leaves the finished ones as they were.
  virtual void run(std::size_t shot, rtm::WorkDone& work) = 0;
  /// Frees the memory and scratch that shots need. No more will be run.
  virtual void release() = 0;
  /// Collective: puts the group's finished shots within reach of its first rank.
  virtual void pool(const Group& group) = 0;

  // After `pool`, on the group's first rank.
  [[nodiscard]] virtual double bytes_to_save() const = 0;
  virtual void save(hdf5::Writer& piece) = 0;
  virtual void write_output() = 0;
};

struct Batch {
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
