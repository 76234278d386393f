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
  if (was_finished_) return;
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
  was_finished_ = everyone_.any(finished);
  latest = everyone_.largest(latest);
  if (!was_finished_ && latest >= 0) resume_from(static_cast<long>(latest));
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

void Session::start(Background& background, Timetable& timetable) {
  if (was_finished_) {
    for (const Job& job : jobs_) {
      log_info("{}: this job has finished already", job.request.mdout);
      if (team_.is_first()) CheckpointStore(job).remove();
    }
    status_ = Status::finished;
    return;
  }
  if (step_ > 0) log_info("{}: resuming after step {}", jobs_[0].request.mdout, step_);
  for (std::size_t i = 0; i < jobs_.size(); ++i) {
    const auto scope = timetable.time("set up");
    const bool is_new = !resumed_[i];
    const int index = first_ + static_cast<int>(i);
    replicas_.push_back(
        std::make_unique<Replica>(jobs_[i], index, team_, background, std::move(resumed_[i])));
    if (is_new) replicas_.back()->remove_checkpoint();  // an earlier run's would be further on
  }
  save_checkpoints(timetable);
  for (const auto& replica : replicas_) replica->open_outputs();
  status_ = Status::running;

  const auto scope = timetable.time(jobs_[0].mdin.minimise ? "minimise" : "dynamics");
  if (jobs_[0].mdin.minimise) {
    replicas_[0]->minimise();
    finish(timetable);
  } else {
    for (const auto& replica : replicas_) replica->log().start_clock(step_);
    begin_leg();
  }
}

void Session::go_on(Timetable& timetable) {
  const auto scope = timetable.time("dynamics");
  bool leg_is_done = true;
  for (const auto& replica : replicas_) {
    replica->finish_batch();
    if (replica->dynamics().steps_done() == leg_end_) continue;
    replica->dynamics().queue_batch(leg_end_);
    leg_is_done = false;
  }
  if (!leg_is_done) return;
  end_leg(timetable);
  if (status_ == Status::running) begin_leg();
}

void Session::begin_leg() {
  const long interval = jobs_[0].mdin.exchange_interval;
  leg_clock_ = {};
  if (md::is_due(step_, interval)) exchange(step_ / interval + 1);
  leg_end_ =
      std::min(jobs_[0].mdin.dynamics.steps, next_multiple(step_, std::max(leg_length_, 1L)));
  if (interval > 0) leg_end_ = std::min(leg_end_, next_multiple(step_, interval));
  for (const auto& replica : replicas_) replica->dynamics().queue_batch(leg_end_);
}

void Session::end_leg(Timetable& timetable) {
  const long steps = leg_end_ - step_;
  step_ = leg_end_;
  if (step_ == jobs_[0].mdin.dynamics.steps) {
    finish(timetable);
    return;
  }
  for (const auto& replica : replicas_) {
    if (leg_length_ == 0) replica->log().start_clock(step_);
  }
  const double seconds_per_step =
      everyone_.largest(leg_clock_.seconds()) / static_cast<double>(steps);
  leg_length_ = steps_to_next_look(seconds_per_step);
  if (everyone_.any(stop_requested(seconds_per_step * static_cast<double>(leg_length_)))) {
    for (const auto& replica : replicas_) replica->dynamics().hand_over_restart();
    save_checkpoints(timetable);
    status_ = Status::stopped;
  } else if (everyone_.any(checkpoint_clock_.seconds() >= options_.checkpoint_seconds)) {
    save_checkpoints(timetable);
  }
}

void Session::exchange(long number) {
  std::vector<md::ReplicaState> states;
  states.reserve(replicas_.size());
  for (const auto& replica : replicas_) states.push_back(replica->dynamics().measure());
  states = pooled(states);
  const md::Ladder before = ladder_;
  ladder_.exchange(states, exchange_seed_, number);
  for (std::size_t i = 0; i < replicas_.size(); ++i) {
    const double target = ladder_.targets[first_ + i];
    if (target != before.targets[first_ + i]) replicas_[i]->change_temperature(target);
  }
  if (first_ == 0)
    replicas_[0]->outputs().add(Log::remlog, remlog_record(number, states, before, ladder_));
}

void Session::save_checkpoints(Timetable& timetable) {
  const auto scope = timetable.time("checkpoint");
  for (const auto& replica : replicas_) replica->stage_checkpoint(ladder_);
  everyone_.barrier();
  for (const auto& replica : replicas_) replica->commit_checkpoint();
  everyone_.barrier();
  checkpoint_clock_ = {};
}

void Session::finish(Timetable& timetable) {
  for (const auto& replica : replicas_) replica->conclude(timetable);
  everyone_.barrier();
  for (const auto& replica : replicas_) replica->remove_checkpoint();
  replicas_.clear();
  status_ = Status::finished;
}

}  // namespace lilliput::io::amber
