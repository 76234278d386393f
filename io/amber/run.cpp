#include "io/amber/run.hpp"

#include <algorithm>
#include <utility>

#include "core/background.hpp"
#include "core/log.hpp"
#include "core/memory.hpp"
#include "core/progress.hpp"
#include "core/runtime.hpp"
#include "core/stop_request.hpp"
#include "core/timetable.hpp"
#include "io/amber/mdout.hpp"
#include "io/amber/output_checks.hpp"
#include "io/amber/session.hpp"
#include "platforms/machine.hpp"

namespace lilliput::io::amber {
namespace {

constexpr std::size_t unwritten_bytes = std::size_t{64} << 20;

// A rank runs jobs side by side up to these limits: beyond them a GPU is full anyway.
constexpr std::size_t atoms_side_by_side = 400'000;
constexpr int jobs_side_by_side = 8;

using Status = Session::Status;

std::vector<Session> plan_sessions(const std::vector<Request>& requests, const RunOptions& options,
                                   const Group& world) {
  const int count = static_cast<int>(requests.size());
  const int teams = std::min(count, world.count());
  const int own_team = world.index() * teams / world.count();
  const Group team = world.split(own_team);
  const int first = own_team * count / teams;

  std::vector<Job> jobs;
  for (int index = first; index < (own_team + 1) * count / teams; ++index) {
    Job& job = jobs.emplace_back(load_job(requests[index]));
    job.mdin.dynamics.forces.ranks = job.mdin.minimisation.forces.ranks = team;
    for (const std::string& warning : job.mdin.warnings) log_warning(warning);
  }
  std::vector<const Job*> written_here;
  for (const Job& job : jobs) {
    if (team.is_first()) written_here.push_back(&job);
  }
  check_names_differ(written_here, world);

  std::vector<Session> sessions;
  if (options.exchange) {
    sessions.emplace_back(std::move(jobs), first, count, team, world, options);
  } else {
    for (Job& job : jobs) {
      std::vector<Job> alone;
      alone.push_back(std::move(job));
      sessions.emplace_back(std::move(alone), 0, 1, team, team, options);
    }
  }
  world.barrier();
  if (count > 1) log_info("jobs        {}, on {} ranks; the first:", count, world.count());
  log_line(describe_plan(sessions[0].jobs()[0]));
  return sessions;
}

void require_device_memory(const Session& session) {
  double bytes = 0;
  for (const Job& job : session.jobs()) bytes += static_cast<double>(job.plan.device_bytes);
  require_memory(session.jobs()[0].request.mdin, bytes, free_device_memory(),
                 "check the box and the mesh in &ewald, or ask for more memory");
}

/// Starts those that fit beside the ones that run.
void start_sessions(std::vector<Session>& sessions, Background& background, Timetable& timetable) {
  std::size_t atoms = 0;
  int running = 0;
  for (Session& session : sessions) {
    const std::size_t own = session.jobs()[0].topology.labels.atom_count();
    if (session.status() == Status::stopped) return;
    if (session.status() == Status::waiting) {
      if (running > 0 && (atoms + own > atoms_side_by_side || running == jobs_side_by_side)) return;
      session.start(background, timetable);
    }
    if (session.status() != Status::running) continue;
    atoms += own;
    ++running;
  }
}

void run_sessions(std::vector<Session>& sessions, Background& background, Timetable& timetable) {
  const auto steps_left = [&] {
    long left = 0;
    for (const Session& each : sessions) {
      if (each.status() != Status::finished && !each.jobs()[0].mdin.minimise) {
        left += each.jobs()[0].mdin.dynamics.steps - each.steps_done();
      }
    }
    return static_cast<double>(left);
  };
  const double total = steps_left();
  Progress progress("dynamics", std::max(total, 1.0));
  for (bool busy = true; busy;) {
    start_sessions(sessions, background, timetable);
    busy = false;
    for (Session& session : sessions) {
      if (session.status() != Status::running) continue;
      session.go_on(timetable);
      busy = true;
    }
    progress.reach(total - steps_left());
  }
  for (const Session& session : sessions) {
    if (session.status() != Status::stopped) continue;
    const Job& job = session.jobs()[0];
    throw Stopped(fmt::format("after step {} of {} in {}", session.steps_done(),
                              job.mdin.dynamics.steps, job.request.mdout));
  }
}

}  // namespace

void run_jobs(const std::vector<Request>& requests, const RunOptions& options, const Group& world) {
  if (requests[0].mdout == "stdout" && !options.dry_run) set_log_quiet(true);
  Timetable timetable;
  Background background(unwritten_bytes);
  std::vector<Session> sessions = [&] {
    const auto scope = timetable.time("read input");
    return plan_sessions(requests, options, world);
  }();
  if (options.dry_run) return;
  {
    const auto scope = timetable.time("set up");
    log_info("back end    {}", describe_back_end());
    if (world.count() > 1) log_placement();
    for (const Session& session : sessions) require_device_memory(session);
  }
  run_sessions(sessions, background, timetable);
  log_line(timetable.table());
}

}  // namespace lilliput::io::amber
