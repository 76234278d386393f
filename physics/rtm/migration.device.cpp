#include "physics/rtm/migration.hpp"

#include <optional>

#include "core/large_vector.hpp"
#include "core/runtime.hpp"
#include "physics/rtm/offset_classes.hpp"
#include "physics/rtm/source_history.hpp"
#include "physics/rtm/stacks.hpp"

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

  ShotImage image_of(const Gather& gather) {
    const auto preparing = timetable_.time("preparing shots");
    const Propagator propagator(problem_, plan_, gather.geometry, gather.time);
    const Emitter source(propagator, gather.geometry.source);
    Wavefield forward(propagator, work_, timetable_);
    std::optional<Wavefield> second;
    if (plan_.snapshots == SnapshotMode::recompute) second.emplace(propagator, work_, timetable_);
    Wavefield& backward = second ? *second : forward;

    SourceHistory history = [&] {
      const auto propagating = timetable_.time("forward propagation");
      return SourceHistory(propagator, source, forward, snapshots_);
    }();
    const Domain& domain = propagator.domain;
    ShotImage shot{shifted(intersection(domain.aperture, domain.part), domain.first), {}};
    const auto keep = [&](int bin, const Array<float>& field, bool laplacian, double unit) {
      const auto stacking = timetable_.time("stacking");
      std::vector<float> values = to_host(propagator, field, laplacian, backward);
      const double gain = source.unit() * propagator.clock.stride * plan_.dt * unit;
      const int place = Stack::place_of(values, gain);
      if (place != Stack::no_place) shot.terms.push_back({bin, std::move(values), gain, place});
    };
    const std::vector<ReceiverGroup> groups = group_by_offset(gather.geometry, options_.offsets);
    for (const ReceiverGroup& group : groups) {
      const bool is_last = &group == &groups.back();
      const Emitter receivers = backward_emitter(propagator, select(gather, group));
      const Correlations sums = run_backwards(propagator, history, receivers, backward, is_last);
      keep(Bins::of_class(group.offset_class), sums.image, options_.laplacian, receivers.unit());
      if (is_last && options_.illumination)
        keep(Bins(options_).illumination(), sums.illumination, false, source.unit());
    }
    return shot;
  }

  [[nodiscard]] SnapshotTraffic traffic() const { return snapshots_.traffic(); }

 private:
  struct Correlations {
    Array<float> image;
    Array<float> illumination;
  };

  Correlations run_backwards(const Propagator& propagator, SourceHistory& history,
                             const Emitter& receivers, Wavefield& wave, bool is_last) {
    const bool with_illumination = is_last && options_.illumination;
    if (is_last) snapshots_.expect_last_pass();
    const auto propagating = timetable_.time("backward propagation and imaging");
    const Layout& layout = propagator.domain.layout;
    const Clock& clock = propagator.clock;
    Correlations shot{
        zeros<float>(exec_, "rtm::image", layout.size),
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

  /// This rank's values in the aperture. Spoils `spent`.
  std::vector<float> to_host(const Propagator& propagator, const Array<float>& field,
                             bool laplacian, const Wavefield& spent) const {
    const Domain& domain = propagator.domain;
    std::vector<float> values = large_vector<float>(domain.own(domain.aperture).cells());
    extract(propagator, field.data() + domain.layout.origin, laplacian,
            on_gpu ? spent.spare_room() : values.data());
    if (on_gpu) copy_bytes(exec_, values.data(), spent.spare_room(), values.size() * sizeof(float));
    exec_.fence();
    return values;
  }

  const Problem& problem_;
  const ImageOptions& options_;
  const Plan& plan_;
  Timetable& timetable_;
  WorkDone& work_;
  Exec exec_ = own_queue();
  Snapshots snapshots_;
};

Migration::Migration(const Problem& problem, const ImageOptions& options, const Plan& plan,
                     Scratch& scratch, WorkDone& work, Timetable& timetable) {
  start_back_end();
  on_device_ = std::make_unique<OnDevice>(problem, options, plan, scratch, work, timetable);
}

Migration::~Migration() = default;

ShotImage Migration::image_of(const Gather& gather) { return on_device_->image_of(gather); }

SnapshotTraffic Migration::traffic() const { return on_device_->traffic(); }

Image migrate_survey(const Problem& problem, const ImageOptions& options, const Plan& plan,
                     GatherSource& gathers, Scratch& scratch, Timetable& timetable) {
  WorkDone work;
  Migration migration(problem, options, plan, scratch, work, timetable);
  std::vector<std::vector<std::pair<Box, ShotImage::Term>>> by_bin(Bins(options).count);
  Terms terms{std::vector(by_bin.size(), +Stack::no_place), {}};
  for (std::size_t shot = 0; shot < gathers.shots(); ++shot) {
    ShotImage part = migration.image_of(gathers.read(shot));
    for (ShotImage::Term& term : part.terms) {
      terms.places[term.bin] = max(terms.places[term.bin], term.place);
      by_bin[term.bin].emplace_back(part.box, std::move(term));
    }
  }
  for (int& place : terms.places) place = static_cast<int>(problem.crew.largest(place));
  terms.add = [&](int bin, Stack& stack) {
    Stack own;
    own.reset(stack.box(), stack.place());
    for (const auto& [box, term] : by_bin[bin]) own.add(box, term.values.data(), term.gain);
    std::vector<std::int64_t> digits(own.digits(), own.digits() + 2 * own.box().cells());
    problem.crew.sum(digits.data(), digits.size());
    stack.add(own.box(), own.place(), digits.data());
  };

  Stacks stacks(problem.earth.grid, options, terms, Group());
  Image image{{}, {}, migration.traffic()};
  for (const Volume& volume : stacks.images()) {
    (image.stack.empty() ? image.stack : image.by_offset.emplace_back()) =
        values_in(volume, all_nodes(problem.earth.grid));
  }
  return image;
}

}  // namespace lilliput::rtm
