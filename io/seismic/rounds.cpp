#include "io/seismic/rounds.hpp"

#include <optional>
#include <utility>

#include "core/stop_request.hpp"

namespace lilliput::io {

Rounds::Rounds(ShotWork& work, int workers, Timetable& timetable, rtm::WorkDone::Watcher watcher)
    : work_(work),
      timetable_(timetable),
      watcher_(std::move(watcher)),
      threads_(workers),
      desks_(workers) {
  for (int worker = 0; worker < workers; ++worker)
    desks_[worker].done = rtm::WorkDone([this, worker](double count) { hear(worker, count); });
}

Rounds::Outcome Rounds::run(const std::vector<std::int64_t>& shots) {
  Outcome outcome;
  std::vector<std::optional<FinishedShot>> results(shots.size());
  threads_.run(static_cast<int>(shots.size()), [&](int worker) {
    Desk& desk = desks_[worker];
    try {
      const Stopwatch clock;
      ShotWork::Save save =
          work_.run(shots[worker], {worker, desk.done, worker == 0 ? timetable_ : desk.timetable});
      results[worker] = {shots[worker], std::move(save), clock.seconds()};
    } catch (...) {
      if (!has_failed_.exchange(true)) outcome.failure = std::current_exception();
    }
  });
  for (std::optional<FinishedShot>& result : results) {
    if (result) outcome.finished.push_back(std::move(*result));
  }
  return outcome;
}

void Rounds::hear(int worker, double cell_updates) {
  if (has_failed_) throw Abandoned{};
  desks_[worker].cell_updates.store(cell_updates, std::memory_order_relaxed);
  if (worker != 0) {
    if (stop_requested()) throw Abandoned{};  // the first worker's shot may have ended already
    return;
  }
  double total = 0;
  for (const Desk& desk : desks_) total += desk.cell_updates.load(std::memory_order_relaxed);
  watcher_(total);
}

}  // namespace lilliput::io
