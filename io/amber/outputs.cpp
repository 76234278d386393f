#include "io/amber/outputs.hpp"

#include <filesystem>
#include <optional>
#include <utility>
#include <vector>

#include "io/amber/energy_blocks.hpp"
#include "io/amber/restart.hpp"
#include "io/amber/text_file.hpp"
#include "io/amber/wrapping.hpp"
#include "io/files/staged_file.hpp"

namespace lilliput::io::amber {
namespace {

constexpr std::size_t unwritten_bytes = std::size_t{64} << 20;

/// netcdf-c needs a real file, and deletes the name if it fails to make one there.
bool is_discarded(const std::string& path) { return std::filesystem::is_other(path); }

}  // namespace

struct Outputs::Files {
  explicit Files(const Job& job) : mdout(job.request.mdout, job.request.append) {
    const bool append = job.request.append;
    for (const TrajectoryLayout& layout : trajectories_of(job)) {
      if (layout.netcdf && is_discarded(layout.path)) continue;
      trajectories.emplace_back(layout, job.topology.title, append);
    }
    if (job.mdin.intervals().energy_file > 0) {
      mden.emplace(job.request.mden, append);
      if (mden->is_new()) mden->add(mden_heading());
    }
    if (job.mdin.intervals().restraints > 0) {
      dumpave.emplace(job.mdin.geometric_restraints.value_file, append);
    }
    if (job.mdin.forms.wrap) wrapping.emplace(job.topology.system);
  }

  void wrap(std::vector<md::Point>& positions, const md::Box& box) const {
    if (wrapping && !positions.empty()) wrapping->apply(positions, box);
  }

  TextFile mdout;
  std::vector<TrajectoryWriter> trajectories;
  std::optional<TextFile> mden;
  std::optional<TextFile> dumpave;
  std::optional<Wrapping> wrapping;
};

Outputs::Outputs(const Job& job, std::string mdout_heading)
    : job_(job), mdout_heading_(std::move(mdout_heading)), background_(unwritten_bytes) {}

Outputs::~Outputs() = default;

template <class Task>
void Outputs::post(std::size_t bytes, Task task) {
  if (!std::exchange(started_, true)) {
    background_.post(0, [this] {
      files_ = std::make_unique<Files>(job_);
      files_->mdout.add(mdout_heading_);
    });
  }
  background_.post(bytes, std::move(task));
}

void Outputs::add_to_mdout(std::string text) {
  const std::size_t bytes = text.size();
  post(bytes, [this, text = std::move(text)] { files_->mdout.add(text); });
}

void Outputs::add_to_mden(std::string text) {
  const std::size_t bytes = text.size();
  post(bytes, [this, text = std::move(text)] {
    if (files_->mden) files_->mden->add(text);
  });
}

void Outputs::add_to_dumpave(std::string text) {
  const std::size_t bytes = text.size();
  post(bytes, [this, text = std::move(text)] {
    if (files_->dumpave) files_->dumpave->add(text);
  });
}

void Outputs::replace_mdinfo(std::string text) {
  const std::size_t bytes = text.size();
  post(bytes, [this, text = std::move(text)] { write_file(job_.request.mdinfo, text); });
}

void Outputs::add_frame(md::Frame frame) {
  const std::size_t points = frame.positions.size() + frame.velocities.size() + frame.forces.size();
  post(points * sizeof(md::Point), [this, frame = std::move(frame)]() mutable {
    files_->wrap(frame.positions, frame.box);
    for (TrajectoryWriter& trajectory : files_->trajectories) trajectory.add(frame);
  });
}

void Outputs::write_restart(long step, md::State state) {
  const std::size_t points = state.positions.size() + state.velocities.size();
  post(points * sizeof(md::Point), [this, step, state = std::move(state)]() mutable {
    const OutputForms& forms = job_.mdin.forms;
    if (is_discarded(job_.request.restrt)) return;
    files_->wrap(state.positions, state.box);
    const auto write = [&](const std::string& path) {
      amber::write_restart(path, forms.netcdf_restart, job_.topology.title, state);
    };
    write(job_.request.restrt);
    if (forms.numbered_restarts && step > 0 && step % job_.mdin.intervals().restart == 0) {
      write(numbered_restart(job_.request, step));
    }
  });
}

}  // namespace lilliput::io::amber
