// What differs between modelling and migration, as a batch of shots sees them.
#pragma once

#include <atomic>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <vector>

#include "core/group.hpp"
#include "core/timetable.hpp"
#include "io/hdf5/file.hpp"
#include "physics/rtm/work_done.hpp"

namespace lilliput::io {

/// Unwinds work that was asked to stop.
struct Abandoned {};

class ShotWork {
 public:
  using Paths = std::vector<std::filesystem::path>;
  /// Puts what a rank has of a shot's result in a piece of the checkpoint, or beside it.
  using Save = std::function<void(hdf5::Writer& piece)>;

  struct Worker {
    int index;  ///< below the plan's `shots_at_once`
    rtm::WorkDone& done;
    Timetable& timetable;
  };

  virtual ~ShotWork() = default;

  // On the first rank, before the shots.
  [[nodiscard]] virtual bool output_is_finished() const = 0;
  virtual void begin() {}
  /// Throws InputError if what `begin` made cannot be used.
  virtual void go_on() const {}
  /// Whether all that was saved with one shot's piece has reached the disk.
  [[nodiscard]] virtual bool is_intact(const hdf5::Reader& piece, std::size_t shot) const = 0;

  /// Collective over the crew. Workers call it side by side, each on its own thread.
  virtual Save run(std::size_t shot, const Worker& worker) = 0;
  /// Frees the memory and scratch that shots need. No more will be run.
  virtual void release() {}

  // On other threads, as is a `Save`, while the next shots run.
  /// Puts on the disk what was saved beside the pieces.
  virtual void flush() const {}
  /// Throws Abandoned soon after `is_cancelled` is set.
  virtual void merge(const Paths& /*pieces*/, hdf5::Writer& /*sum*/,
                     const std::atomic<bool>& /*is_cancelled*/) const {}

  /// Collective. The pieces hold every shot once.
  virtual void write_output(const Group& world, const Paths& pieces) = 0;
};

struct FinishedShot {
  std::int64_t shot;
  ShotWork::Save save;
  double seconds;
};

}  // namespace lilliput::io
