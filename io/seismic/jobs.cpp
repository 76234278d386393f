#include "io/seismic/jobs.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/log.hpp"
#include "core/timetable.hpp"
#include "io/job/seismic_job.hpp"
#include "io/seismic/output_checks.hpp"
#include "io/seismic/plan_report.hpp"
#include "io/seismic/scratch_file.hpp"
#include "physics/rtm/migration.hpp"
#include "physics/rtm/modelling.hpp"

namespace lilliput::io {
namespace {

namespace fs = std::filesystem;

/// The library names the key at fault; this finds where the job wrote it.
template <class MakePlan>
rtm::Plan plan_for(const JobFile& job, MakePlan make_plan) {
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

class GatherFile : public rtm::GatherSink {
 public:
  GatherFile(const fs::path& path, const PlannedSurvey& survey)
      : survey_(survey), file_(path, survey.description()) {}

  void write(std::size_t shot, const rtm::Gather& gather) override {
    survey_.write(shot, gather, file_);
  }
  void commit() { file_.commit(); }

 private:
  const PlannedSurvey& survey_;
  segy::Writer file_;
};

/// Gives the bytes that the image will take.
std::uint64_t check_image_outputs(const Entry& key, const ImageFacts& facts,
                                  const std::vector<fs::path>& inputs) {
  const rtm::Grid& grid = facts.grid;
  const std::size_t nodes = grid.shape[rtm::z_axis];
  const bool is_segy = segy::has_segy_name(key.path());
  const std::uint64_t bytes = std::max<std::size_t>(facts.offsets.size(), 1) * grid.cells() /
                              nodes *
                              (nodes * sizeof(float) + (is_segy ? segy::trace_header_bytes : 0));
  check_outputs(key, image_paths(key.path(), facts), inputs, bytes);
  if (is_segy) {
    segy::Description traces;
    traces.samples = nodes;
    traces.microseconds = grid.spacing[rtm::z_axis] * 1000;
    check_segy_output(key, traces, grid, facts.frame);
  }
  return bytes;
}

void mute(const Imaging& imaging, const rtm::Grid& grid, rtm::Image& image) {
  rtm::mute_above(imaging.mute_depths, grid, image.stack);
  for (std::vector<float>& part : image.by_offset) rtm::mute_above(imaging.mute_depths, grid, part);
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
  const JobFile job(request.job, request.settings);
  const Setting setting = timed(timetable, "read model", [&] { return read_setting(job); });
  const rtm::Problem& problem = setting.problem;
  const PlannedSurvey survey = read_planned_survey(job, setting);
  const rtm::Plan plan = timed(timetable, "plan", [&] {
    return plan_for(job, [&] { return rtm::plan_modelling(problem, survey); });
  });
  const Entry output = job["data.shots"];
  check_outputs(output, {output.path()}, setting.inputs, survey.file_bytes());
  check_segy_output(output, survey.description(), problem.earth.grid, setting.frame);
  log_plan(problem, setting.frame, survey.counts(), plan, survey.file_bytes());
  if (request.dry_run) return;

  GatherFile gathers(output.path(), survey);
  rtm::model_survey(problem, plan, survey, gathers, timetable);
  timed(timetable, "close gathers", [&] { gathers.commit(); });
  log_info("{}\nwrote {}", timetable.table(), output.path().string());
}

void run_migration(const JobRequest& request) {
  Timetable timetable;
  const JobFile job(request.job, request.settings);
  const Setting setting = timed(timetable, "read model", [&] { return read_setting(job); });
  const rtm::Problem& problem = setting.problem;
  const rtm::Grid& grid = problem.earth.grid;
  const Imaging imaging = read_imaging(job, setting);
  const Recording recording = read_recording(job);
  const ImageFacts facts{grid,       setting.frame, imaging.line_numbers, imaging.options.offsets,
                         job.text(), job.settings()};
  RecordedSurvey survey = timed(timetable, "check gathers", [&] {
    return RecordedSurvey(recording, grid, setting.frame, imaging.direct_mute);
  });
  ScratchFile scratch(imaging.scratch);
  const rtm::Plan plan = timed(timetable, "plan", [&] {
    return plan_for(job,
                    [&] { return rtm::plan_migration(problem, imaging.options, survey, scratch); });
  });
  std::vector<fs::path> inputs = setting.inputs;
  inputs.insert(inputs.end(), recording.files.begin(), recording.files.end());
  const std::uint64_t bytes = check_image_outputs(job["image.output"], facts, inputs);
  log_plan(problem, setting.frame, survey.counts(), plan, bytes);
  if (request.dry_run) return;

  rtm::Image image =
      rtm::migrate_survey(problem, imaging.options, plan, survey, scratch, timetable);
  mute(imaging, grid, image);
  timed(timetable, "write image", [&] { write_image(imaging.output, image, facts); });
  log_traffic(image.snapshots);
  log_info("{}", timetable.table());
  for (const fs::path& path : image_paths(imaging.output, facts))
    log_info("wrote {}", path.string());
}

}  // namespace lilliput::io
