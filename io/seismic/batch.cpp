#include "io/seismic/batch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "core/error.hpp"
#include "core/log.hpp"
#include "core/progress.hpp"
#include "core/ranks.hpp"
#include "core/stop_request.hpp"
#include "core/task_queue.hpp"

namespace lilliput::io {
namespace {

using Shots = CheckpointFolder::Shots;

/// A crew saves after a shot once it has worked this many times as long as saving takes.
constexpr double work_per_save = 25;
/// Until a save has been timed.
constexpr double assumed_bytes_per_second = 3e8;
constexpr double assumed_seconds_per_file = 0.01;

/// Unwinds a shot that was asked to stop.
struct Abandoned {};

/// For a checkpoint that the job can do without, or whose failure must not hide an earlier one.
template <class Save>
void or_warn(Save save) {
  try {
    save();
  } catch (const Error& error) {
    log_warning(fmt::format("no checkpoint was made: {}: {}", error.place(), error.cause()));
  }
}

/// On the first rank, when it holds every shot but cannot write the output.
void save_everything(std::size_t shots, const CheckpointFolder& folder, ShotWork& work) {
  Shots all(shots);
  std::iota(all.begin(), all.end(), 0);
  or_warn(
      [&] { folder.write(all.back() + 1, all, [&](hdf5::Writer& piece) { work.save(piece); }); });
}

/// On the first rank: the shots that earlier runs finished, or nothing if no work is left.
std::optional<Shots> take_over(const Batch& batch, std::size_t shots, CheckpointFolder& folder,
                               ShotWork& work) {
  folder.claim();
  try {
    const bool has_begun = folder.has_begun();
    if (batch.resume && work.output_is_finished()) {
      folder.remove();
      return std::nullopt;
    }
    // The result is the same either way, so a forgotten --resume need not cost the finished shots.
    if (has_begun) {
      Shots finished = folder.read(shots, [&](const auto& piece) { work.restore(piece); });
      if (!finished.empty()) return finished;
    }
  } catch (const InputError& error) {
    if (batch.resume) throw;
    log_warning(
        fmt::format("starting again, without {}: {}", folder.path().string(), error.cause()));
  }
  folder.begin([&] { work.begin(); });
  return Shots{};
}

Shots shots_left(const Group& world, std::size_t shots, const Shots& finished) {
  Shots done(shots);
  for (const std::int64_t shot : finished) done[shot] = 1;
  world.broadcast_bytes(done.data(), done.size() * sizeof done[0], 0);
  Shots left;
  for (std::size_t shot = 0; shot < shots; ++shot) {
    if (done[shot] == 0) left.push_back(static_cast<std::int64_t>(shot));
  }
  return left;
}

/// The shots that one crew takes in one run, and its piece of the checkpoint.
class Shift {
 public:
  /// `inherited` are the shots that `work` has restored.
  Shift(const Group& crew, CheckpointFolder& folder, ShotWork& work, Shots inherited,
        Timetable& timetable)
      : crew_(crew),
        folder_(folder),
        work_(work),
        timetable_(timetable),
        shots_(std::move(inherited)),
        inherited_(shots_.size()),
        saved_(shots_.size()),
        seconds_to_save_(assumed_seconds_per_file +
                         work.bytes_to_save() / assumed_bytes_per_second) {}

  [[nodiscard]] std::int64_t shots_run() const {
    return static_cast<std::int64_t>(shots_.size() - inherited_);
  }

  /// Takes shots until none is left or it must stop.
  void work_through(const Shots& left, TaskQueue& queue, Progress& progress) {
    rtm::WorkDone done([&](double cell_updates) {
      progress.reach(cell_updates);
      if (ranks::index() == 0) queue.serve();
      check_for_stop();
    });
    try {
      while (const std::optional<std::int64_t> task = queue.take()) {
        if (shots_run() > 0) save_if_due();
        check_for_stop();
        work_.run(left[*task], done);
        shots_.push_back(left[*task]);
      }
    } catch (const Abandoned&) {
      // The caller finds that shots are missing.
    }
    work_.release();
  }

  /// Collective over the crew.
  void save() {
    if (!crew_.any(saved_ < shots_.size())) return;  // a failed save leaves the first rank behind
    const auto saving = timetable_.time("checkpoints");
    const Stopwatch clock;
    work_.pool(crew_);
    if (crew_.is_first()) {
      folder_.write(shots_[inherited_], shots_, [&](hdf5::Writer& piece) { work_.save(piece); });
      folder_.remove_pieces_read();
    }
    saved_ = shots_.size();
    seconds_to_save_ = clock.seconds();
  }

  void save_if_due() {
    if (!crew_.any(since_save_.seconds() > work_per_save * seconds_to_save_)) return;
    or_warn([&] { save(); });
    since_save_ = {};
  }

 private:
  void check_for_stop() {
    const double until_next_check = std::exchange(since_check_, {}).seconds();
    const double to_save = saved_ == shots_.size() ? 0 : seconds_to_save_;
    if (crew_.any(stop_requested(until_next_check + to_save))) throw Abandoned{};
  }

  const Group& crew_;
  CheckpointFolder& folder_;
  ShotWork& work_;
  Timetable& timetable_;
  Shots shots_;
  std::size_t inherited_;
  std::size_t saved_;
  double seconds_to_save_;
  Stopwatch since_save_;
  Stopwatch since_check_;
};

}  // namespace

bool run_batch(const Batch& batch, const rtm::Plan& plan, CheckpointFolder& folder, ShotWork& work,
               Timetable& timetable) {
  const Group& world = batch.world;
  std::optional<Shots> earlier = Shots{};
  if (world.is_first()) {
    const auto reading = timetable.time("checkpoints");
    earlier = take_over(batch, plan.shots, folder, work);
  }
  if (world.any(!earlier)) return false;
  const Shots left = shots_left(world, plan.shots, *earlier);
  const auto count = static_cast<std::int64_t>(left.size());
  if (!earlier->empty()) log_info("going on after {} of {} shots", earlier->size(), plan.shots);

  Shift shift(batch.crew, folder, work, *earlier, timetable);
  TaskQueue queue(world, batch.crew, count);
  try {
    const std::int64_t crews = world.count() / batch.crew.count();
    const std::int64_t own_share = (count + crews - 1) / crews;
    Progress progress(batch.title, plan.cell_updates * own_share / plan.shots / batch.crew.count());
    shift.work_through(left, queue, progress);
  } catch (...) {
    // The rest of a crew cannot be relied on to join in after one rank has failed.
    work.release();
    if (batch.crew.count() == 1) or_warn([&] { shift.save(); });
    if (world.count() == 1 && earlier->empty() && shift.shots_run() == 0) folder.remove();
    throw;
  }
  if (batch.crew.any(stop_requested())) shift.save();
  if (world.count() > batch.crew.count()) shift.save_if_due();  // the others may take long yet

  std::int64_t run = batch.crew.is_first() ? shift.shots_run() : 0;
  {
    const auto waiting = timetable.time("waiting for ranks");
    queue.close();
    world.sum(&run, 1);
  }
  if (run < count) {
    shift.save();
    world.barrier();
    throw Stopped(fmt::format("after {} of {} shots", plan.shots - count + run, plan.shots));
  }

  const auto writing = timetable.time("writing output");
  work.pool(world);
  if (!world.is_first()) return true;
  try {
    work.write_output();
  } catch (...) {
    if (count > 0) save_everything(plan.shots, folder, work);
    throw;
  }
  folder.remove();
  return true;
}

}  // namespace lilliput::io
