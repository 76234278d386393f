#include "io/seismic/batch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <limits>
#include <numeric>
#include <optional>
#include <utility>

#include "core/error.hpp"
#include "core/log.hpp"
#include "core/progress.hpp"
#include "core/ranks.hpp"
#include "core/stop_request.hpp"
#include "core/task_queue.hpp"
#include "io/seismic/ledger.hpp"
#include "io/seismic/rounds.hpp"

namespace lilliput::io {
namespace {

using Shots = std::vector<std::int64_t>;
using Contents = CheckpointFolder::Contents;

/// On the first rank: what earlier runs finished, or nothing if no work is left.
std::optional<Contents> take_over(const Batch& batch, std::size_t shots, CheckpointFolder& folder,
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
      work.go_on();
      Contents contents = folder.recover(
          shots, [&](const auto& piece, std::size_t shot) { return work.is_intact(piece, shot); });
      if (!contents.shots.empty()) return contents;
    }
  } catch (const InputError& error) {
    if (batch.resume) throw;
    log_warning(
        fmt::format("starting again, without {}: {}", folder.path().string(), error.cause()));
  }
  folder.begin([&] { work.begin(); });
  return Contents{};
}

/// Collective: the ranks' lists, one after another.
template <class T>
std::vector<T> joined(const Group& world, const std::vector<T>& own) {
  std::vector<T> all;
  for (const std::string& bytes : world.gather_bytes(own.data(), own.size() * sizeof(T))) {
    for (std::size_t at = 0; at < bytes.size(); at += sizeof(T))
      std::memcpy(&all.emplace_back(), &bytes[at], sizeof(T));
  }
  return all;
}

Shots shots_left(std::size_t shots, const Shots& finished) {
  std::vector<bool> is_done(shots);
  for (const std::int64_t shot : finished) is_done[shot] = true;
  Shots left;
  for (std::size_t shot = 0; shot < shots; ++shot) {
    if (!is_done[shot]) left.push_back(static_cast<std::int64_t>(shot));
  }
  return left;
}

/// The crews take turns, and a piece goes to the rank that has much the same part of the grid.
std::vector<Piece> inheritance(const Batch& batch, const std::vector<Piece>& pieces) {
  const int size = batch.crew.count();
  std::vector<Piece> own;
  int turn = 0;
  for (const Piece& piece : pieces) {
    if (piece.share.part * size / piece.share.parts != batch.crew.index()) continue;
    if (turn++ % batch.crews() == batch.world.index() / size) own.push_back(piece);
  }
  return own;
}

/// One rank's way through the queue of shots.
class Shift {
 public:
  Shift(const Batch& batch, const rtm::Plan& plan, const Shots& left, TaskQueue& queue,
        ShotWork& work, Ledger& ledger, Timetable& timetable)
      : crew_(batch.crew),
        left_(left),
        queue_(queue),
        ledger_(ledger),
        timetable_(timetable),
        own_share_(divide_up(left.size(), batch.crews())),
        at_once_(std::clamp<std::size_t>(own_share_, 1, plan.shots_at_once)),
        progress_(batch.title, plan.cell_updates * own_share_ / plan.shots / crew_.count()),
        rounds_(work, static_cast<int>(at_once_), timetable,
                [this](double updates) { watch(updates); }) {}

  /// Until no shot is left or the crew must stop.
  void work() {
    try {
      for (Shots shots = take(); !shots.empty(); shots = take()) {
        check_for_stop();
        auto [finished, failure] = rounds_.run(shots);
        const auto saving = timetable_.time("checkpoints");
        if (!finished.empty()) ledger_.record(std::move(finished));
        if (failure) std::rethrow_exception(failure);
      }
    } catch (const Abandoned&) {
      // The caller finds that shots are missing.
    }
  }

 private:
  Shots take() {
    Shots shots;
    while (shots.size() < at_once_) {
      const std::optional<std::int64_t> task = queue_.take();
      if (!task) break;
      shots.push_back(left_[*task]);
    }
    return shots;
  }

  void watch(double cell_updates) {
    progress_.reach(cell_updates);
    if (ranks::index() == 0) queue_.serve();
    ledger_.check();
    if (++reports_ >= reports_per_check_) check_for_stop();
  }

  /// A check makes each rank of a crew wait for the slowest, so quick steps share one.
  void check_for_stop() {
    constexpr double interval = 0.1;  // s
    constexpr int most_reports = 8;
    constexpr double stop = std::numeric_limits<double>::infinity();
    const auto waiting =
        timetable_.time(crew_.count() > 1 ? rtm::waiting_for_halos : "checkpoints");
    const double own = std::exchange(since_check_, {}).seconds();
    const double seconds = crew_.largest(stop_requested(own) ? stop : own);
    if (seconds == stop) throw Abandoned{};
    const int reports = std::exchange(reports_, 0);
    if (crew_.count() > 1) {
      reports_per_check_ =
          static_cast<int>(std::min<double>(reports * interval / seconds, most_reports));
    }
  }

  const Group& crew_;
  const Shots& left_;
  TaskQueue& queue_;
  Ledger& ledger_;
  Timetable& timetable_;
  std::size_t own_share_;
  std::size_t at_once_;
  Progress progress_;
  Rounds rounds_;
  Stopwatch since_check_;
  int reports_ = 0;  ///< of progress, since then
  int reports_per_check_ = 1;
};

/// The table of times is only the first rank's. `seconds` is what this rank's shots took.
void log_waits(const Group& world, const Timetable& timetable, double seconds) {
  const std::vector<double> shares =
      world.gather(100 * timetable.seconds_in(rtm::waiting_for_halos) / seconds);
  const auto [least, most] = std::minmax_element(shares.begin(), shares.end());
  log_info("ranks waited for halos {:.1f}% of the time on average, and from {:.1f}% to {:.1f}%",
           std::accumulate(shares.begin(), shares.end(), 0.0) / world.count(), *least, *most);
}

}  // namespace

bool run_batch(const Batch& batch, const rtm::Plan& plan, CheckpointFolder& folder, ShotWork& work,
               Timetable& timetable) {
  const Group& world = batch.world;
  std::optional<Contents> earlier = Contents{};
  if (world.is_first()) {
    const auto reading = timetable.time("checkpoints");
    earlier = take_over(batch, plan.shots, folder, work);
  }
  if (world.any(!earlier)) return false;
  const Shots left = shots_left(plan.shots, joined(world, earlier->shots));
  const auto count = static_cast<std::int64_t>(left.size());
  if (left.size() < plan.shots)
    log_info("going on after {} of {} shots", plan.shots - count, plan.shots);

  Ledger ledger(folder, work, batch.crew, inheritance(batch, joined(world, earlier->pieces)));
  TaskQueue queue(world, batch.crew, count);
  std::exception_ptr failure;
  const Stopwatch working;
  std::optional<Shift> shift;
  try {
    shift.emplace(batch, plan, left, queue, work, ledger, timetable).work();
  } catch (...) {
    failure = std::current_exception();
  }
  const double seconds = working.seconds();
  {
    const auto freeing = timetable.time("freeing memory and scratch");
    work.release();
    shift.reset();  // its queues had to outlive what used them
    const auto saving = timetable.time("checkpoints");
    ledger.close();
  }
  if (failure) {
    if (world.count() == 1 && ledger.pieces().empty()) folder.remove();
    std::rethrow_exception(failure);
  }

  std::int64_t run = batch.crew.is_first() ? ledger.shots_recorded() : 0;
  {
    const auto waiting = timetable.time("waiting for ranks");
    queue.close();
    world.sum(&run, 1);
  }
  if (run < count)
    throw Stopped(fmt::format("after {} of {} shots", plan.shots - count + run, plan.shots));

  if (batch.crew.count() > 1) log_waits(world, timetable, seconds);

  const auto writing = timetable.time("writing output");
  ShotWork::Paths paths;
  for (const Piece& piece : joined(world, ledger.pieces())) paths.push_back(folder.path_of(piece));
  work.write_output(world, paths);
  if (world.is_first()) folder.remove();
  return true;
}

}  // namespace lilliput::io
