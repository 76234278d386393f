#include "physics/md/regions/crew.hpp"

#include <numeric>
#include <utility>

#include "core/launch.hpp"
#include "core/timetable.hpp"
#include "platforms/spin.hpp"

namespace lilliput::md {
namespace {

std::uint64_t word_of(Range range) {
  return static_cast<std::uint64_t>(range.end) << 32 | static_cast<std::uint64_t>(range.first);
}

int take_from(std::atomic<std::uint64_t>& left, bool last) {
  for (std::uint64_t word = left.load(std::memory_order_relaxed);;) {
    Range range{static_cast<int>(word & 0xffffffff), static_cast<int>(word >> 32)};
    if (range.size() == 0) return Tasks::none;
    const int task = last ? --range.end : range.first++;
    if (left.compare_exchange_weak(word, word_of(range), std::memory_order_relaxed)) return task;
  }
}

}  // namespace

int worker_count() { return Exec().concurrency(); }

Tasks::Tasks() : hands_(worker_count()), shares_(hands_.size(), 1) {}

void Tasks::deal(Range range) {
  for (std::size_t worker = 0; worker < hands_.size(); ++worker) {
    shares_[worker] = 0.9 * shares_[worker] + hands_[worker].taken + 1e-3;
  }
  lay_out(range, shares_);
}

void Tasks::deal_like(const Tasks& other, Range range) { lay_out(range, other.shares_); }

void Tasks::lay_out(Range range, const std::vector<double>& shares) {
  const double unit = range.size() / std::accumulate(shares.begin(), shares.end(), 0.0);
  double sum = 0;
  Range run{range.first, range.first};
  for (std::size_t worker = 0; worker < hands_.size(); ++worker) {
    sum += shares[worker];
    run = {run.end, range.first + static_cast<int>(std::lround(sum * unit))};
    hands_[worker].left.store(word_of(run), std::memory_order_relaxed);
    hands_[worker].taken = 0;
  }
  unfinished_.store(range.size(), std::memory_order_relaxed);
  all_taken_.store(false, std::memory_order_relaxed);
}

int Tasks::take(int worker) {
  const int task = take_from(hands_[worker].left, false);
  if (task != none) ++hands_[worker].taken;
  return task;
}

int Tasks::steal(int worker) {
  if (all_taken_.load(std::memory_order_relaxed)) return none;
  const int workers = static_cast<int>(hands_.size());
  for (int turn = 1; turn < workers; ++turn) {
    const int distance = turn % 2 == 1 ? workers - (turn + 1) / 2 : turn / 2;
    const int task = take_from(hands_[(worker + distance) % workers].left, turn % 2 == 1);
    if (task == none) continue;
    ++hands_[worker].taken;
    return task;
  }
  all_taken_.store(true, std::memory_order_relaxed);
  return none;
}

class Crew::Worker {
 public:
  Worker(Crew& crew, const std::vector<Stage>& stages, int index)
      : crew_(crew), stages_(stages), index_(index), done_(stages.size()) {}

  /// Gives the seconds spent waiting.
  double work() {
    for (std::size_t stage = 0; stage < stages_.size(); ++stage) {
      while (perform(stage, stages_[stage].tasks->take(index_))) {
      }
      if (stage + 1 < stages_.size() && stages_[stage].loose && stages_[stage + 1].loose) continue;
      for (std::size_t earlier = ended_; earlier <= stage; ++earlier) await(earlier);
      ended_ = stage + 1;
    }
    return idle_seconds_;
  }

 private:
  bool perform(std::size_t stage, int task) {
    if (task == Tasks::none) return false;
    stages_[stage].work(index_, task);
    ++done_[stage];
    return true;
  }

  bool perform_loose(int (Tasks::*draw)(int)) {
    for (std::size_t stage = ended_; stage < stages_.size(); ++stage) {
      if (stages_[stage].loose && perform(stage, (stages_[stage].tasks->*draw)(index_)))
        return true;
    }
    return false;
  }

  /// A stage's messages count as one more task, which falls to the thread that may call MPI.
  bool has_ended(std::size_t stage) {
    std::atomic<int>& unfinished = stages_[stage].tasks->unfinished_;
    if (done_[stage] > 0) unfinished -= std::exchange(done_[stage], 0);
    const int left = unfinished.load(std::memory_order_acquire);
    if (left != 1 || index_ != 0 || !crew_.posts(stages_[stage])) return left == 0;
    if (!std::exchange(has_posted_, true)) stages_[stage].post(crew_.messages_);
    if (!crew_.messages_.advance()) return false;
    has_posted_ = false;
    unfinished = 0;
    return true;
  }

  void await(std::size_t stage) {
    while (!has_ended(stage)) {
      if (perform_loose(&Tasks::take) || perform(stage, stages_[stage].tasks->steal(index_)) ||
          perform_loose(&Tasks::steal)) {
        continue;
      }
      const Stopwatch idle;
      for (Spin spin; !has_ended(stage);) spin();
      idle_seconds_ += idle.seconds();
    }
  }

  Crew& crew_;
  const std::vector<Stage>& stages_;
  int index_;
  std::vector<int> done_;  ///< by stage: tasks that the others have not been told of
  std::size_t ended_ = 0;  ///< the stages before this one
  bool has_posted_ = false;
  double idle_seconds_ = 0;
};

void Crew::run(const char* label, const std::vector<Stage>& stages) {
  for (const Stage& stage : stages) {
    if (posts(stage)) ++stage.tasks->unfinished_;
  }
  const Stopwatch clock;
  for_each(Exec(), label, worker_count(), [&](int worker) {
    const double idle = Worker(*this, stages, worker).work();
    if (worker == 0) busy_seconds_ += clock.seconds() - idle;
  });
}

double Crew::take_busy_seconds() { return std::exchange(busy_seconds_, 0); }

}  // namespace lilliput::md
