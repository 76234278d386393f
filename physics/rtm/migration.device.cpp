#include "physics/rtm/migration.hpp"

#include <optional>

#include "core/runtime.hpp"
#include "physics/rtm/offset_classes.hpp"
#include "physics/rtm/source_history.hpp"

namespace lilliput::rtm {
namespace {

/// Copies this rank's cells of the aperture side by side into `result`, if asked as minus their
/// Laplacian.
void extract(const Propagator& propagator, float* field, bool laplacian, float* result) {
  const Domain& domain = propagator.domain;
  if (laplacian) {
    HaloExchange halos(domain.crew, domain.cuts, halo_shape(domain, 1));
    halos.start(propagator.exec, {field});
    halos.finish(propagator.exec, {field});
    propagator.exec.fence();
  }
  const Box aperture = domain.own(domain.aperture);
  const int surface = -domain.part.low[z_axis];
  const Layout layout = domain.layout;
  const auto& spacing = domain.grid.spacing;
  const auto along_x = static_cast<float>(1 / (spacing[x_axis] * spacing[x_axis]));
  const auto along_y = static_cast<float>(1 / (spacing[y_axis] * spacing[y_axis]));
  const auto along_z = static_cast<float>(1 / (spacing[z_axis] * spacing[z_axis]));
  const bool has_y = propagator.step.has_y;
  for_each(
      propagator.exec, "rtm::migration::extract", aperture.cells(), KOKKOS_LAMBDA(Index i) {
        const auto row = static_cast<int>(i / aperture.size(z_axis));
        const int z = aperture.low[z_axis] + static_cast<int>(i % aperture.size(z_axis));
        const float* const cell =
            field + layout.offset(aperture.low[x_axis] + row / aperture.size(y_axis),
                                  aperture.low[y_axis] + row % aperture.size(y_axis), z);
        float value = *cell;
        if (laplacian) {
          const float twice = 2 * value;
          const float above =
              cell[z == surface ? 1 : -1];  // the image is even about a free surface
          value = along_x * (twice - cell[-layout.plane] - cell[layout.plane]) +
                  along_z * (twice - above - cell[1]);
          if (has_y) value += along_y * (twice - cell[-layout.row] - cell[layout.row]);
        }
        result[i] = value;
      });
}

/// Injecting the traces' rate of change, as seen while time runs backwards, rebuilds the wave that
/// was recorded with its own phase.
Emitter backward_emitter(const Propagator& propagator, const Gather& gather) {
  Resampling how;
  how.from = gather.time;
  how.band = propagator.plan.data_band;
  how.differentiate = true;
  how.gain = -1;
  return {propagator, gather.geometry.receivers, gather.samples, how};
}

}  // namespace

class Migration::OnDevice {
 public:
  OnDevice(const Problem& problem, const ImageOptions& options, const Plan& plan, Scratch& scratch,
           WorkDone& work, Timetable& timetable)
      : problem_(problem),
        options_(options),
        plan_(plan),
        timetable_(timetable),
        work_(work),
        snapshots_(exec_, plan, scratch) {}

  void add_shot(const Gather& gather, Stacks& stacks) {
    const auto preparing = timetable_.time("preparing shots");
    const Propagator propagator(exec_, problem_, plan_, gather.geometry, gather.time);
    const Emitter source(propagator, gather.geometry.source);
    Wavefield forward(propagator, work_, timetable_);
    std::optional<Wavefield> second;
    if (plan_.snapshots == SnapshotMode::recompute) second.emplace(propagator, work_, timetable_);
    Wavefield& backward = second ? *second : forward;

    SourceHistory history = [&] {
      const auto propagating = timetable_.time("forward propagation");
      return SourceHistory(propagator, source, forward, snapshots_);
    }();
    const Box part = part_of_model(propagator.domain);
    const double source_gain = source.unit() * propagator.clock.stride * plan_.dt;
    const auto stack = [&](const ReceiverGroup& group, const float* values, double unit) {
      stacks.whole().add(part, values, source_gain * unit);
      if (group.offset_class)
        stacks.of_class(*group.offset_class).add(part, values, source_gain * unit);
    };
    // The groups before the last wait here, so that a shot that is cut short adds nothing.
    std::vector<std::pair<std::vector<float>, double>> waiting;
    const std::vector<ReceiverGroup> groups = group_by_offset(gather.geometry, options_.offsets);
    for (const ReceiverGroup& group : groups) {
      const bool is_last = &group == &groups.back();
      const Emitter receivers = backward_emitter(propagator, select(gather, group));
      const ShotImage shot =
          run_backwards(propagator, history, receivers, backward, is_last && options_.illumination);
      const auto stacking = timetable_.time("stacking");
      const float* values = to_host(propagator, shot.image, options_.laplacian, backward);
      if (!is_last) {
        waiting.emplace_back(std::vector<float>(values, values + part.cells()), receivers.unit());
        continue;
      }
      stack(group, values, receivers.unit());
      for (std::size_t n = 0; n < waiting.size(); ++n)
        stack(groups[n], waiting[n].first.data(), waiting[n].second);
      if (!options_.illumination) continue;
      values = to_host(propagator, shot.illumination, false, backward);
      stacks.illumination().add(part, values, source_gain * source.unit());
    }
  }

  [[nodiscard]] SnapshotTraffic traffic() const { return snapshots_.traffic(); }

 private:
  struct ShotImage {
    Array<float> image;
    Array<float> illumination;
  };

  ShotImage run_backwards(const Propagator& propagator, SourceHistory& history,
                          const Emitter& receivers, Wavefield& wave, bool with_illumination) {
    const auto propagating = timetable_.time("backward propagation and imaging");
    const Layout& layout = propagator.domain.layout;
    const Clock& clock = propagator.clock;
    ShotImage shot{zeros<float>(exec_, "rtm::image", layout.size),
                   zeros<float>(exec_, "rtm::illumination", with_illumination ? layout.size : 0)};
    wave.restart(clock.steps);
    for (int level = clock.steps; level > 0; level -= clock.stride) {
      wave.run_to(level, receivers);
      history.correlate(level, wave.pressure(), shot.image.data() + layout.origin,
                        with_illumination ? shot.illumination.data() + layout.origin : nullptr);
    }
    wave.finish();
    return shot;
  }

  /// The aperture's values, until the next call. Spoils `spent`.
  const float* to_host(const Propagator& propagator, const Array<float>& field, bool laplacian,
                       const Wavefield& spent) {
    extract(propagator, field.data() + propagator.domain.layout.origin, laplacian,
            spent.spare_room());
    if (!on_gpu) return spent.spare_room();
    const Index cells = part_of_model(propagator.domain).cells();
    if (static_cast<Index>(on_host_.size()) < cells)
      on_host_ = allocate<float, Kokkos::HostSpace>("rtm::image::host", cells);
    copy_bytes(exec_, on_host_.data(), spent.spare_room(), cells * sizeof(float));
    exec_.fence();
    return on_host_.data();
  }

  static Box part_of_model(const Domain& domain) {
    return shifted(intersection(domain.aperture, domain.part), domain.first);
  }

  const Problem& problem_;
  const ImageOptions& options_;
  const Plan& plan_;
  Timetable& timetable_;
  WorkDone& work_;
  Exec exec_;
  Snapshots snapshots_;
  Kokkos::View<float*, Kokkos::HostSpace> on_host_;
};

Migration::Migration(const Problem& problem, const ImageOptions& options, const Plan& plan,
                     Scratch& scratch, WorkDone& work, Timetable& timetable) {
  start_back_end();
  on_device_ = std::make_unique<OnDevice>(problem, options, plan, scratch, work, timetable);
}

Migration::~Migration() = default;

void Migration::add_shot(const Gather& gather, Stacks& stacks) {
  on_device_->add_shot(gather, stacks);
}

SnapshotTraffic Migration::traffic() const { return on_device_->traffic(); }

Image migrate_survey(const Problem& problem, const ImageOptions& options, const Plan& plan,
                     GatherSource& gathers, Scratch& scratch, Timetable& timetable) {
  WorkDone work;
  Migration migration(problem, options, plan, scratch, work, timetable);
  Stacks stacks(problem.earth.grid, options);
  for (std::size_t shot = 0; shot < gathers.shots(); ++shot)
    migration.add_shot(gathers.read(shot), stacks);
  for (Stack& stack : stacks.all()) stack.pool(problem.crew);
  Image image = stacks.image();
  image.snapshots = migration.traffic();
  return image;
}

}  // namespace lilliput::rtm
