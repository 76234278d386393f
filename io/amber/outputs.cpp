#include "io/amber/outputs.hpp"

#include <map>
#include <utility>
#include <vector>

#include "io/amber/energy_blocks.hpp"
#include "io/amber/output_checks.hpp"
#include "io/amber/restart.hpp"
#include "io/amber/text_file.hpp"
#include "io/amber/wrapping.hpp"
#include "io/files/staged_file.hpp"

namespace lilliput::io::amber {

struct Outputs::Files {
  explicit Files(const Job& job)
      : request(job.request),
        forms(job.mdin.forms),
        title(job.topology.title),
        restart_interval(job.mdin.intervals().restart) {
    logs.emplace(Log::mdout, request.mdout);
    if (job.mdin.intervals().energy_file > 0) {
      TextFile& mden = logs.emplace(Log::mden, request.mden).first->second;
      if (mden.is_new()) mden.add(mden_heading());
    }
    if (job.mdin.intervals().restraints > 0)
      logs.emplace(Log::dumpave, job.mdin.geometric_restraints.value_file);
    if (!request.remlog.empty()) logs.emplace(Log::remlog, request.remlog);
    if (!request.logfile.empty()) logs.emplace(Log::logfile, request.logfile);
    for (const TrajectoryLayout& layout : trajectories_of(job)) {
      // netcdf-c needs a real file, and deletes the name if it fails to make one there.
      if (!layout.netcdf || is_plain_file(layout.path)) trajectories.emplace_back(layout, title);
    }
    if (forms.wrap) wrapping.emplace(job.topology.system);
  }

  void wrap(std::vector<md::Point>& positions, const md::Box& box) const {
    if (wrapping && !positions.empty()) wrapping->apply(positions, box);
  }

  void write_restart(long step, md::State& state, std::optional<double> temperature) const {
    if (!is_plain_file(request.restrt)) return;
    wrap(state.positions, state.box);
    amber::write_restart(request.restrt, forms.netcdf_restart, title, state, temperature);
    if (forms.numbered_restarts && step > 0 && md::is_due(step, restart_interval)) {
      amber::write_restart(numbered_restart(request, step), forms.netcdf_restart, title, state,
                           temperature);
    }
  }

  Request request;
  OutputForms forms;
  std::string title;
  long restart_interval;
  std::map<Log, TextFile> logs;
  std::vector<TrajectoryWriter> trajectories;
  std::optional<Wrapping> wrapping;
};

Outputs::Outputs(const Job& job, Background& background) : job_(job), background_(background) {}

Outputs::~Outputs() { background_.wait(); }

void Outputs::open() {
  background_.finish();
  files_ = std::make_unique<Files>(job_);
}

void Outputs::add(Log log, std::string text) {
  if (!files_ || files_->logs.count(log) == 0) return;
  const std::size_t bytes = text.size();
  background_.post(bytes, [this, log, text = std::move(text)] { files_->logs.at(log).add(text); });
}

void Outputs::replace_mdinfo(std::string text) {
  if (!files_ || !is_plain_file(job_.request.mdinfo)) return;
  const std::size_t bytes = text.size();
  background_.post(bytes,
                   [this, text = std::move(text)] { write_file(job_.request.mdinfo, text); });
}

void Outputs::add_frame(md::Frame frame, std::optional<double> temperature) {
  if (!files_) return;
  const std::size_t points = frame.positions.size() + frame.velocities.size() + frame.forces.size();
  background_.post(points * sizeof(md::Point),
                   [this, temperature, frame = std::move(frame)]() mutable {
                     files_->wrap(frame.positions, frame.box);
                     for (TrajectoryWriter& trajectory : files_->trajectories)
                       trajectory.add(frame, temperature.value_or(0));
                   });
}

void Outputs::write_restart(long step, md::State state, std::optional<double> temperature) {
  if (!files_) return;
  const std::size_t points = state.positions.size() + state.velocities.size();
  background_.post(points * sizeof(md::Point),
                   [this, step, temperature, state = std::move(state)]() mutable {
                     files_->write_restart(step, state, temperature);
                   });
}

}  // namespace lilliput::io::amber
