#include "io/seismic/jobs.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/log.hpp"
#include "core/runtime.hpp"
#include "core/timetable.hpp"
#include "io/job/seismic_job.hpp"
#include "io/seismic/batch.hpp"
#include "io/seismic/gather_work.hpp"
#include "io/seismic/image_work.hpp"
#include "io/seismic/ledger.hpp"
#include "io/seismic/output_checks.hpp"
#include "io/seismic/plan_report.hpp"
#include "io/seismic/volume.hpp"
#include "physics/rtm/regrid.hpp"
#include "platforms/machine.hpp"

namespace lilliput::io {
namespace {

namespace fs = std::filesystem;

/// The library names the key at fault; this finds where the job wrote it.
template <class MakePlan>
rtm::Plan plan_for(const JobFile& job, Timetable& timetable, MakePlan make_plan) {
  const auto planning = timetable.time("planning");
  try {
    return make_plan();
  } catch (const InputError& error) {
    const std::string& key = error.place();
    if (key.find_first_not_of("abcdefghijklmnopqrstuvwxyz_.") != std::string::npos) throw;
    job[key].refuse(error.cause(), error.remedy());
  }
}

template <class Work>
auto timed(Timetable& timetable, std::string_view phase, Work work) {
  const Timetable::Scope scope = timetable.time(phase);
  return work();
}

/// Otherwise each shot reads what its ranks need of the files.
void load_if_room(rtm::Problem& problem) {
  double bytes = 0;
  for (const auto property : rtm::earth_properties) {
    if ((problem.earth.*property).stored)
      bytes += static_cast<double>(problem.earth.grid.cells()) * sizeof(float);
  }
  const auto room = static_cast<double>(free_host_memory()) / 4 / problem.ranks_on_node;
  if (problem.crew.count() == 1 && bytes <= room) rtm::load(problem.earth);
}

Setting read_setting_for(const Group& ranks, const JobFile& job, Timetable& timetable) {
  const auto reading = timetable.time("reading the model");
  Setting setting = read_setting(job);
  const int size = setting.ranks_per_shot;
  if (ranks.count() % size != 0) {
    job["solver.ranks_per_shot"].refuse(
        fmt::format("solver.ranks_per_shot = {} does not divide the job's {} rank{}", size,
                    ranks.count(), ranks.count() == 1 ? "" : "s"),
        fmt::format("start a multiple of it, as with mpirun -n {}", size));
  }
  if (size > 1) setting.problem.crew = ranks.split(ranks.index() / size);
  setting.problem.crews = ranks.count() / size;
  setting.problem.ranks_on_node = ranks.on_this_node().count();
  load_if_room(setting.problem);
  return setting;
}

/// Of all that decides the result. A resumed job may change where it keeps things, and how its
/// work is shared.
Fingerprint fingerprint_of(const JobFile& job, std::string_view other_section,
                           const Setting& setting, Timetable& timetable) {
  const auto summing = timetable.time("checkpoints");
  const rtm::Problem& problem = setting.problem;
  Fingerprint fingerprint;
  job.root().add_to(fingerprint,
                    {other_section, "data.shots", "solver.memory_gib", "solver.ranks_per_shot",
                     "solver.shots_at_once", "image.output", "image.scratch", "image.snapshots"});
  const rtm::EarthModel& earth = problem.earth;
  for (const auto member : rtm::earth_properties) {
    if (!(earth.*member).varies()) continue;
    std::vector<float> values;
    for (const CellBox& slab : rtm::slabs_of(rtm::all_nodes(earth.grid))) {
      values.resize(slab.cells());
      (earth.*member).read(earth.grid, slab, values.data());
      fingerprint.add(values);
    }
  }
  // A computed wavelet's last bits may differ from one machine to the next.
  if (setting.wavelet_is_file) {
    fingerprint.add(problem.wavelet.interval);
    fingerprint.add(problem.wavelet.samples);
  }
  return fingerprint;
}

void choose_grid(Setting& setting, const rtm::Survey& survey, std::optional<double> max_frequency,
                 double lag) {
  if (!setting.choose_grid) return;
  rtm::EarthModel& earth = setting.problem.earth;
  const rtm::Grid grid = rtm::grid_for_band(setting.problem, survey, max_frequency, lag);
  log_info("solver.spacing = \"auto\" gives {:.3g} times the nodes of the model's {}",
           static_cast<double>(grid.cells()) / static_cast<double>(earth.grid.cells()),
           fmt::join(shape_of(earth.grid), " x "));
  rtm::regrid(earth, grid);
  load_if_room(setting.problem);
}

/// Gives the bytes that the image will take.
std::uint64_t check_image_outputs(const Entry& key, const ImageFacts& facts,
                                  const std::vector<fs::path>& inputs) {
  const segy::Description traces = description_of(key.path(), facts, /*gathers=*/false);
  const bool is_segy = segy::has_segy_name(key.path());
  const std::uint64_t cells = std::max<std::size_t>(facts.offsets.size(), 1) * facts.grid.cells();
  const std::uint64_t bytes =
      is_segy ? traces.bytes_before(cells / traces.samples) : cells * sizeof(float);
  const std::vector<fs::path> outputs = image_paths(key.path(), facts);
  check_outputs(key, outputs, inputs, bytes);
  for (const fs::path& output : outputs) {
    if (segy::has_segy_name(output))
      check_segy_output(key, output, traces, facts.grid, facts.frame);
  }
  return bytes;
}

/// A crew's pieces grow to three times their sum, and then that is written beside them.
std::uint64_t checkpoint_bytes(const rtm::Problem& problem, const rtm::ImageOptions& options,
                               const rtm::Plan& plan) {
  const rtm::Grid& grid = problem.earth.grid;
  const rtm::Grid largest{grid.dimensions, plan.largest_grid, grid.spacing};
  const std::uint64_t shot = std::min(grid.cells(), largest.cells()) * sizeof(float);
  const std::uint64_t sum = grid.cells() * 2 * sizeof(std::int64_t);
  const std::uint64_t crews = problem.crews;
  return rtm::Bins(options).count *
         (plan.shots < Ledger::few_pieces
              ? plan.shots * shot
              : std::min(plan.shots * shot + crews * sum, crews * 4 * sum));
}

void log_ending(bool has_run, const std::vector<fs::path>& outputs, const Timetable& timetable) {
  if (!has_run) return log_info("{} is finished already", outputs.front().string());
  log_line(timetable.table());
  for (const fs::path& path : outputs) log_info("wrote {}", path.string());
}

void log_traffic(const rtm::SnapshotTraffic& traffic) {
  if (traffic.raw_bytes == 0) return;
  log_info("snapshots of {} were stored in {}; {} went to disk, and the kernels waited {}",
           format_bytes(traffic.raw_bytes), format_bytes(traffic.stored_bytes),
           format_bytes(traffic.disk_bytes), format_duration(traffic.stalled_seconds));
}

}  // namespace

void run_modelling(const JobRequest& request) {
  Timetable timetable;
  timed(timetable, "starting the back end", start_back_end);
  const JobFile job(request.job, request.settings);
  Setting setting = read_setting_for(request.ranks, job, timetable);
  const rtm::Problem& problem = setting.problem;
  const PlannedSurvey survey = read_planned_survey(job, setting);
  const Fingerprint fingerprint = fingerprint_of(job, "image", setting, timetable);
  const rtm::Plan plan = plan_for(job, timetable, [&] {
    choose_grid(setting, survey, std::nullopt, rtm::lag_for_modelling);
    return rtm::plan_modelling(problem, survey);
  });

  const Entry output = job["data.shots"];
  segy::Description traces = survey.description();
  traces.seismic_unix = segy::has_seismic_unix_name(output.path());
  const std::uint64_t bytes = traces.bytes_before(survey.counts().used);
  traces.fingerprint = fingerprint.value();
  CheckpointFolder folder(output.path(), traces.fingerprint);
  if (request.ranks.is_first()) {
    // Gathers that an earlier run began already take up part of the room.
    std::error_code unreadable;
    check_outputs(output, {output.path()}, setting.inputs,
                  fs::exists(folder.gathers(), unreadable) ? 0 : bytes);
    check_segy_output(output, output.path(), traces, problem.earth.grid, setting.frame);
  }
  log_plan(problem, setting.frame, survey.counts(), plan, {bytes, 0}, request.ranks);
  if (request.dry_run) return;

  GatherWork work(problem, plan, survey, traces, output.path(), folder);
  const Batch batch{"modelling", request.ranks, problem.crew, request.resume};
  log_ending(run_batch(batch, plan, folder, work, timetable), {output.path()}, timetable);
}

void run_migration(const JobRequest& request) {
  Timetable timetable;
  timed(timetable, "starting the back end", start_back_end);
  const JobFile job(request.job, request.settings);
  Setting setting = read_setting_for(request.ranks, job, timetable);
  const rtm::Problem& problem = setting.problem;
  const rtm::Grid grid = problem.earth.grid;
  const Imaging imaging = read_imaging(job, setting);
  const Recording recording = read_recording(job, setting.inputs);
  Fingerprint fingerprint = fingerprint_of(job, "survey", setting, timetable);
  RecordedSurvey survey = timed(timetable, "checking gathers", [&] {
    return RecordedSurvey(recording, grid, setting.frame, imaging.direct_mute, request.ranks);
  });
  const rtm::Plan plan = plan_for(job, timetable, [&] {
    choose_grid(setting, survey, imaging.options.max_frequency, rtm::lag_for_migration);
    return rtm::plan_migration(problem, imaging.options, survey, ScratchFile(imaging.scratch));
  });

  ImageFacts facts{grid,       setting.frame, imaging.line_numbers, imaging.options.offsets,
                   job.text(), job.settings()};
  std::vector<fs::path> inputs = setting.inputs;
  inputs.insert(inputs.end(), recording.files.begin(), recording.files.end());
  const std::uint64_t bytes =
      request.ranks.is_first() ? check_image_outputs(job["image.output"], facts, inputs) : 0;
  const DiskUse disk{bytes, checkpoint_bytes(problem, imaging.options, plan)};
  log_plan(problem, setting.frame, survey.counts(), plan, disk, request.ranks);
  if (request.ranks.is_first()) warn_of_little_room(imaging.output, disk.output + disk.checkpoint);
  if (request.dry_run) return;

  fingerprint.add(survey.fingerprint());
  facts.fingerprint = fingerprint.value();
  CheckpointFolder folder(imaging.output, facts.fingerprint);
  ImageWork work(problem, plan, imaging, facts, survey);
  const Batch batch{"migrating", request.ranks, problem.crew, request.resume};
  const bool has_run = run_batch(batch, plan, folder, work, timetable);
  log_traffic(work.traffic());
  log_ending(has_run, image_paths(imaging.output, facts), timetable);
}

}  // namespace lilliput::io
