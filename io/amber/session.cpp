#include "io/amber/session.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "core/error.hpp"
#include "core/log.hpp"
#include "core/stop_request.hpp"
#include "io/amber/exchange.hpp"
#include "io/amber/output_checks.hpp"

namespace lilliput::io::amber {
namespace {

/// How many steps to take before looking up again: as many as fit in a second, so that a request
/// to stop is answered in time. No bit depends on it.
long steps_to_next_look(double seconds_per_step) {
  for (const long steps : {250, 50, 10}) {
    if (static_cast<double>(steps) * seconds_per_step < 1) return steps;
  }
  return 1;
}

long next_multiple(long step, long interval) { return (step / interval + 1) * interval; }

}  // namespace

template <class T>
std::vector<T> Session::pooled(const std::vector<T>& own) const {
  static_assert(std::is_trivially_copyable_v<T> && sizeof(T) % sizeof(std::int64_t) == 0);
  constexpr std::size_t words_each = sizeof(T) / sizeof(std::int64_t);
  std::vector<std::int64_t> words(count_ * words_each);
  if (team_.is_first())
    std::memcpy(&words[first_ * words_each], own.data(), own.size() * sizeof(T));
  everyone_.sum(words.data(), words.size());
  std::vector<T> all(count_);
  std::memcpy(static_cast<void*>(all.data()), words.data(), all.size() * sizeof(T));
  return all;
}

Session::Session(std::vector<Job> jobs, int first, int count, Group team, Group everyone,
                 const RunOptions& options)
    : jobs_(std::move(jobs)),
      first_(first),
      count_(count),
      team_(std::move(team)),
      everyone_(std::move(everyone)),
      options_(options),
      resumed_(jobs_.size()) {
  for (Job& job : jobs_) {
    check_exchange_settings(job.mdin, options.exchange);
    job.mdin.dynamics.seed = team_.broadcast(job.mdin.dynamics.seed);
  }
  if (options.resume) find_checkpoints();
  if (is_finished_) return;
  std::vector<ReplicaSummary> summaries;
  for (const Job& job : jobs_) {
    if (team_.is_first()) check_outputs(job, resumed_[0].has_value());
    summaries.push_back(summary_of(job));
  }
  if (!options.exchange) return;
  summaries = pooled(summaries);
  exchange_seed_ = summaries[0].seed;
  if (step_ == 0) ladder_ = ladder_of(summaries);
}

void Session::find_checkpoints() {
  double latest = -1;
  bool finished = false;
  for (const Job& job : jobs_) {
    const CheckpointStore store(job);
    if (!store.is_usable()) {
      throw InputError{job.request.mdout, "--resume keeps its checkpoint beside mdout",
                       "give -o a file"};
    }
    const long step = store.committed_step();
    latest = std::max(latest, static_cast<double>(step));
    const Ending ending = step < 0 ? ending_of_mdout(job) : Ending::none;
    finished |= ending == Ending::this_job;
    if (ending == Ending::another_job && !job.request.append) {
      throw InputError{job.request.mdout,
                       "the job or its inputs have changed since the run that finished this file",
                       "name other outputs, or start again with -O and without --resume"};
    }
  }
  // Checkpoints go only after every mdout is closed, so one job that lacks its own speaks for all.
  is_finished_ = everyone_.any(finished);
  latest = everyone_.largest(latest);
  if (!is_finished_ && latest >= 0) resume_from(static_cast<long>(latest));
}

void Session::resume_from(long step) {
  step_ = step;
  for (std::size_t i = 0; i < jobs_.size(); ++i) {
    Job& job = jobs_[i];
    const Checkpoint& checkpoint = resumed_[i].emplace(CheckpointStore(job).read(step));
    check_files(growing_files(job), checkpoint.files);
    job.mdin.dynamics.seed = checkpoint.seed;
    ladder_ = checkpoint.ladder;
    if (step == 0) job.mdin.dynamics.temperature.target = checkpoint.dynamics.target_temperature;
    if (!checkpoint.start) continue;
    job.start = *checkpoint.start;
    job.plan = md::make_plan(job.topology.system, job.start.box, job.mdin.forces());
  }
}

void Session::run(Background& background, Timetable& timetable) {
  if (is_finished_) {
    for (const Job& job : jobs_) {
      log_info("{}: this job has finished already", job.request.mdout);
      if (team_.is_first()) CheckpointStore(job).remove();
    }
    return;
  }
  if (step_ > 0) log_info("resuming after step {}", step_);
  Replicas replicas;
  for (std::size_t i = 0; i < jobs_.size(); ++i) {
    const auto scope = timetable.time("set up");
    const bool is_new = !resumed_[i];
    replicas.push_back(std::make_unique<Replica>(jobs_[i], first_ + static_cast<int>(i), team_,
                                                 background, std::move(resumed_[i])));
    if (is_new) replicas.back()->remove_checkpoint();  // that of an earlier run would be further on
  }
  save_checkpoints(replicas, timetable);
  for (const auto& replica : replicas) replica->open_outputs();

  if (jobs_[0].mdin.minimise) {
    const auto scope = timetable.time("minimise");
    replicas[0]->minimise();
  } else {
    integrate(replicas, timetable);
  }

  for (const auto& replica : replicas) replica->conclude(timetable);
  everyone_.barrier();
  for (const auto& replica : replicas) replica->remove_checkpoint();
}

void Session::integrate(const Replicas& replicas, Timetable& timetable) {
  const auto scope = timetable.time("dynamics");
  const long total = jobs_[0].mdin.dynamics.steps;
  const long interval = jobs_[0].mdin.exchange_interval;
  const long start = step_;
  Progress progress("dynamics", static_cast<double>(total - start));
  Stopwatch since_checkpoint;
  for (const auto& replica : replicas) replica->log().start_clock(step_);
  for (long stride = 1;;) {
    const Stopwatch clock;
    if (md::is_due(step_, interval)) exchange(replicas, step_ / interval + 1);
    const long before = step_;
    step_ = std::min({total, next_multiple(step_, stride),
                      interval > 0 ? next_multiple(step_, interval) : total});
    for (const auto& replica : replicas) replica->advance_to(step_);
    progress.reach(static_cast<double>(step_ - start));
    if (step_ == total) return;
    for (const auto& replica : replicas) {
      if (before == start) replica->log().start_clock(step_);
    }

    const double seconds_per_step =
        everyone_.largest(clock.seconds()) / static_cast<double>(step_ - before);
    stride = steps_to_next_look(seconds_per_step);
    const bool stop = everyone_.any(stop_requested(seconds_per_step * static_cast<double>(stride)));
    if (stop || everyone_.any(since_checkpoint.seconds() >= options_.checkpoint_seconds)) {
      for (const auto& replica : replicas) {
        if (stop) replica->dynamics().hand_over_restart();
      }
      save_checkpoints(replicas, timetable);
      since_checkpoint = {};
    }
    if (stop) throw Stopped(fmt::format("after step {} of {}", step_, total));
  }
}

void Session::exchange(const Replicas& replicas, long number) {
  std::vector<md::ReplicaState> states;
  for (const auto& replica : replicas) states.push_back(replica->dynamics().measure());
  states = pooled(states);
  const md::Ladder before = ladder_;
  ladder_.exchange(states, exchange_seed_, number);
  for (std::size_t i = 0; i < replicas.size(); ++i) {
    const double target = ladder_.targets[first_ + i];
    if (target != before.targets[first_ + i]) replicas[i]->change_temperature(target);
  }
  if (first_ == 0)
    replicas[0]->outputs().add(Log::remlog, remlog_record(number, states, before, ladder_));
}

void Session::save_checkpoints(const Replicas& replicas, Timetable& timetable) {
  const auto scope = timetable.time("checkpoint");
  for (const auto& replica : replicas) replica->stage_checkpoint(ladder_);
  everyone_.barrier();
  for (const auto& replica : replicas) replica->commit_checkpoint();
  everyone_.barrier();
}

}  // namespace lilliput::io::amber
