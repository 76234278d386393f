#include "io/seismic/planned_survey.hpp"

#include <fmt/format.h>

#include <cstdint>
#include <limits>
#include <utility>

#include "core/error.hpp"
#include "core/memory.hpp"

namespace lilliput::io {
namespace {

/// SEG-Y numbers the traces of a file in 32 bits.
void require_few_enough_traces(const Acquisition& acquisition, const Selection& selection) {
  constexpr std::int64_t most_traces = std::numeric_limits<std::int32_t>::max();
  const auto sources = static_cast<std::int64_t>(acquisition.sources.points.size());
  const auto spread = static_cast<std::int64_t>(acquisition.receivers.points.size());
  std::int64_t traces = 0;
  for (std::int64_t record = 1; record <= sources && traces <= most_traces; ++record) {
    if (selection.takes(record)) traces += spread;
  }
  if (traces <= most_traces) return;
  throw InputError{acquisition.sources.place,
                   fmt::format("these sources, with {} receivers each, make over {} traces", spread,
                               most_traces),
                   "divide the survey among several jobs and files with data.records"};
}

}  // namespace

PlannedSurvey::PlannedSurvey(Acquisition acquisition, const Selection& selection,
                             const rtm::Grid& grid, const MapFrame& frame)
    : acquisition_(std::move(acquisition)), grid_(grid), frame_(frame) {
  const std::vector<MapPoint>& sources = acquisition_.sources.points;
  const std::size_t spread = acquisition_.receivers.points.size();
  require_host_floats(acquisition_.receivers.place,
                      static_cast<double>(spread) * static_cast<double>(acquisition_.time.samples));
  require_few_enough_traces(acquisition_, selection);
  const bool moving = acquisition_.moving_receivers;
  const std::size_t fixed_inside = moving ? 0 : count_receivers(0, selection.drop_outside);
  for (std::size_t source = 0; source < sources.size(); ++source) {
    if (!selection.takes(static_cast<std::int64_t>(source) + 1)) {
      counts_.unselected += spread;
      continue;
    }
    std::size_t inside = 0;
    if (is_inside(sources[source])) {
      inside = moving ? count_receivers(source, selection.drop_outside) : fixed_inside;
    } else if (!selection.drop_outside) {
      refuse_outside(acquisition_.sources, fmt::format("source {}", source + 1), sources[source]);
    }
    if (inside > 0) {
      sources_.push_back(source);
      first_traces_.push_back(counts_.used);
    }
    counts_.used += inside;
    counts_.outside += spread - inside;
  }
  if (counts_.used == 0 && counts_.outside == 0) {
    throw InputError{selection.place, "data.records selects no source",
                     fmt::format("choose among 1 to {}", sources.size())};
  }
  if (counts_.used == 0) {
    throw InputError{acquisition_.sources.place,
                     "every trace has its source or receiver outside the model, which runs " +
                         frame_.span_of(grid_),
                     "check the points, model.origin and model.spacing"};
  }
}

MapPoint PlannedSurvey::receiver_of(std::size_t source, std::size_t receiver) const {
  const MapPoint& point = acquisition_.receivers.points[receiver];
  if (!acquisition_.moving_receivers) return point;
  const MapPoint& shot = acquisition_.sources.points[source];
  return {shot[0] + point[0], shot[1] + point[1], point[2]};
}

std::size_t PlannedSurvey::count_receivers(std::size_t source, bool drop_outside) const {
  std::size_t inside = 0;
  for (std::size_t n = 0; n < acquisition_.receivers.points.size(); ++n) {
    const MapPoint point = receiver_of(source, n);
    if (is_inside(point)) {
      ++inside;
    } else if (!drop_outside) {
      const std::string shot =
          acquisition_.moving_receivers ? fmt::format(" of shot {}", source + 1) : "";
      refuse_outside(acquisition_.receivers, fmt::format("receiver {}{}", n + 1, shot), point);
    }
  }
  return inside;
}

void PlannedSurvey::refuse_outside(const PointList& list, const std::string& name,
                                   const MapPoint& point) const {
  throw InputError{list.place,
                   fmt::format("{} at {} is outside the model, which runs {}", name,
                               frame_.text_of(point), frame_.span_of(grid_)),
                   "move it inside (z is depth, positive down), or set data.drop_outside = true"};
}

rtm::ShotGeometry PlannedSurvey::geometry(std::size_t shot) const {
  const std::size_t source = sources_[shot];
  rtm::ShotGeometry geometry{frame_.to_grid(acquisition_.sources.points[source]), {}};
  geometry.receivers.reserve(acquisition_.receivers.points.size());
  for (std::size_t n = 0; n < acquisition_.receivers.points.size(); ++n) {
    const rtm::Point point = frame_.to_grid(receiver_of(source, n));
    if (grid_.contains(point)) geometry.receivers.push_back(point);
  }
  return geometry;
}

segy::Description PlannedSurvey::description() const {
  return {acquisition_.time.samples,
          acquisition_.time.interval * 1e6,
          segy::Sorting::as_recorded,
          acquisition_.receivers.points.size(),
          {"Modelled shot gathers: pressure, in time", "Field record: byte 9. Channel: 13",
           "Source x, y: bytes 73, 77. Receiver x, y: 81, 85. Scalar: 71",
           "Source depth: byte 49. Receiver elevation: 41. Scalar: 69", "Lengths in metres"}};
}

void PlannedSurvey::write(std::size_t shot, const rtm::Gather& gather, segy::Writer& file) const {
  const std::size_t source = sources_[shot];
  file.seek(first_traces_[shot]);
  const float* trace = gather.samples.data();
  for (std::size_t n = 0; n < acquisition_.receivers.points.size(); ++n) {
    const MapPoint receiver = receiver_of(source, n);
    if (!is_inside(receiver)) continue;
    const segy::NewHeader header = file.add_trace(trace);
    segy::set_geometry(header, {record(shot), acquisition_.sources.points[source], receiver, 0});
    header.set(segy::trace_field::channel, n + 1);
    trace += gather.time.samples;
  }
  file.flush();
}

}  // namespace lilliput::io
