#include "io/amber/replica.hpp"

#include <fmt/format.h>

#include <fstream>
#include <utility>

#include "core/error.hpp"
#include "core/runtime.hpp"
#include "core/stop_request.hpp"
#include "io/amber/exchange.hpp"
#include "io/amber/output_checks.hpp"
#include "io/amber/text.hpp"
#include "physics/md/minimise.hpp"

namespace lilliput::io::amber {
namespace {

constexpr std::string_view finished_mark = "| Finished the job ";

std::string finished_line(const Job& job) {
  return fmt::format("{}{:08x}\n", finished_mark, job.fingerprint.value());
}

/// What every checkpoint of a job holds.
Checkpoint bare_checkpoint(const Job& job) {
  Checkpoint checkpoint;
  checkpoint.seed = job.mdin.dynamics.seed;
  if (replaces_its_start(job.request)) checkpoint.start = job.start;
  return checkpoint;
}

Checkpoint first_checkpoint(const Job& job) {
  Checkpoint checkpoint = bare_checkpoint(job);
  checkpoint.dynamics.target_temperature = job.mdin.dynamics.temperature.target;
  const std::vector<std::string> files = growing_files(job);
  const std::vector<std::int64_t> zeros(files.size());
  checkpoint.files = job.request.append ? mark_files(files) : FileMarks{zeros, zeros};
  return checkpoint;
}

}  // namespace

Replica::Replica(const Job& job, int index, Group team, Background& background,
                 std::optional<Checkpoint> resumed)
    : job_(job),
      team_(std::move(team)),
      store_(job),
      opening_(resumed ? std::move(*resumed) : first_checkpoint(job)),
      outputs_(job, background),
      log_(job, outputs_, index) {
  if (job.mdin.minimise) return;
  dynamics_ =
      std::make_unique<md::Dynamics>(job.topology.system, job.start, job.mdin.dynamics, log_);
  if (job.mdin.exchange_interval > 0) log_.set_temperature(opening_.dynamics.target_temperature);
  if (opening_.dynamics.steps_done == 0) return;
  dynamics_->restore(opening_.dynamics);
  log_.restore(opening_);
}

void Replica::open_outputs() {
  is_open_ = true;
  const Checkpoint opening = std::move(opening_);
  if (!team_.is_first()) return;
  cut_files_back(growing_files(job_), opening.files);
  outputs_.open();
  if (opening.dynamics.steps_done > 0) return;
  outputs_.add(Log::mdout, mdout_heading(job_, describe_back_end()));
  if (!job_.request.remlog.empty()) outputs_.add(Log::remlog, remlog_heading(job_));
}

void Replica::stage_checkpoint(const md::Ladder& ladder) {
  if (!is_open_) {
    if (team_.is_first()) store_.stage(opening_);
    return;
  }
  Checkpoint checkpoint = bare_checkpoint(job_);
  checkpoint.dynamics = dynamics_->save();
  if (!team_.is_first()) return;
  checkpoint.ladder = ladder;
  log_.save(checkpoint);
  outputs_.finish();
  checkpoint.files = mark_files(growing_files(job_));
  store_.stage(checkpoint);
}

void Replica::commit_checkpoint() const {
  if (team_.is_first()) store_.commit();
}

void Replica::remove_checkpoint() const {
  if (team_.is_first()) store_.remove();
}

template <class Work>
void Replica::noting_failure(Work work) {
  try {
    work();
  } catch (const RunError& error) {
    outputs_.add(Log::mdout, fmt::format("\n{}\n", error.what()));
    throw;
  }
}

void Replica::minimise() {
  noting_failure([this] {
    MinimisationLog log(job_, outputs_, team_);
    md::State state = job_.start;
    const auto report = md::minimise(job_.topology.system, state, job_.mdin.minimisation, log);
    outputs_.write_restart(report.cycle, std::move(state));
    outputs_.finish();
    if (log.was_stopped()) throw Stopped(fmt::format("after cycle {}", report.cycle));
    log.conclude(report);
  });
}

void Replica::finish_batch() {
  noting_failure([this] { dynamics_->finish_batch(); });
}

void Replica::change_temperature(double target) {
  dynamics_->change_temperature(target);
  log_.set_temperature(target);
}

void Replica::conclude(Timetable& timetable) {
  std::string speed;
  if (dynamics_) {
    speed = log_.conclude(dynamics_->outcome());
    dynamics_->hand_over_restart();
  }
  {
    const auto scope = timetable.time("write output");
    outputs_.finish();
  }
  const std::string table = timetable.table();
  outputs_.add(Log::logfile, table + "\n");
  const std::string ending = mdout_section(5, "TIMINGS") + prefix_lines("| ", table);
  outputs_.add(Log::mdout, fmt::format("{}|\n{}|\n|  Total wall time: {:11.0f}    seconds\n{}",
                                       ending, speed, timetable.seconds(), finished_line(job_)));
  outputs_.finish();
}

Ending ending_of_mdout(const Job& job) {
  const std::string own = finished_line(job);
  std::string last(own.size(), ' ');
  const auto length = static_cast<std::streamoff>(own.size());
  std::ifstream(job.request.mdout, std::ios::binary)
      .seekg(-length, std::ios::end)
      .read(last.data(), length);
  if (!starts_with(last, finished_mark)) return Ending::none;
  return last == own ? Ending::this_job : Ending::another_job;
}

}  // namespace lilliput::io::amber
