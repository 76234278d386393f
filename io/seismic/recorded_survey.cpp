#include "io/seismic/recorded_survey.hpp"

#include <fmt/format.h>

#include <cmath>
#include <map>
#include <tuple>
#include <utility>

#include "core/error.hpp"
#include "core/large_vector.hpp"
#include "core/log.hpp"
#include "core/memory.hpp"
#include "core/progress.hpp"
#include "core/stop_request.hpp"
#include "io/pictures/bounds.hpp"

namespace lilliput::io {

/// Checks each trace, and files it under its shot.
class RecordedSurvey::Indexer {
 public:
  Indexer(RecordedSurvey& survey, const Selection& selection, const rtm::Grid& grid)
      : survey_(survey), selection_(selection), grid_(grid) {}

  void add(std::size_t file, const segy::Trace& trace) {
    const segy::Layout& layout = survey_.layouts_[file];
    TraceCounts& counts = survey_.counts_;
    if (!trace.is_live(survey_.headers_)) {
      ++counts.dead;
      return;
    }
    const int record = trace.header().get(survey_.headers_.record);
    records_.offer(record);
    if (std::exchange(last_record_, record) != record)
      takes_last_record_ = selection_.takes(record);
    if (!takes_last_record_) {
      ++counts.unselected;
      return;
    }
    const segy::TraceGeometry geometry = trace.geometry(survey_.headers_);
    if (!admits("source", geometry.source, layout, trace) ||
        !admits("receiver", geometry.receiver, layout, trace)) {
      ++counts.outside;
      return;
    }
    ++counts.used;
    samples_.resize(layout.samples);
    trace.decode_finite(samples_.data());
    const auto& [s, r] = std::tie(geometry.source, geometry.receiver);
    for (const double number :
         {1.0 * record, geometry.delay, layout.microseconds, s[0], s[1], s[2], r[0], r[1], r[2]}) {
      survey_.fingerprint_.add(number);
    }
    survey_.fingerprint_.add(samples_);
    for (int axis = 0; axis < 3; ++axis) {
      extent_[axis].offer(geometry.source[axis]);
      extent_[axis].offer(geometry.receiver[axis]);
    }
    file_under_shot(file, trace.index(), geometry);
  }

  /// In an order that does not depend on that of the traces.
  std::vector<Shot> finish() {
    require_traces();
    require_geometry();
    std::vector<Shot> shots;
    for (auto& [key, shot] : shots_) {
      require_host_floats(
          first_file(), static_cast<double>(shot.traces) * static_cast<double>(shot.time.samples));
      shots.push_back(std::move(shot));
    }
    if (static_cast<double>(shots.size()) > 2 * (records_.width() + 1) * survey_.layouts_.size()) {
      log_warning(
          fmt::format("traces of one field record differ in source position or delay, so "
                      "they are migrated as {} separate shots",
                      shots.size()));
    }
    return shots;
  }

 private:
  /// Field record, source, sample interval, and the delay's remainder in thousandths of a sample.
  using Key = std::tuple<int, MapPoint, double, long long>;

  [[nodiscard]] std::string first_file() const { return survey_.layouts_.front().path.string(); }

  bool admits(const char* role, const MapPoint& point, const segy::Layout& layout,
              const segy::Trace& trace) const {
    const MapFrame& frame = survey_.frame_;
    if (grid_.contains(frame.to_grid(point))) return true;
    if (selection_.drop_outside) return false;
    throw InputError{layout.place(trace.index()),
                     fmt::format("the {} at {} is outside the model, which runs {}", role,
                                 frame.text_of(point), frame.span_of(grid_)),
                     "compare model.origin with what `lilliput inspect` reports, or set "
                     "data.drop_outside = true"};
  }

  void file_under_shot(std::size_t file, std::uint64_t index, const segy::TraceGeometry& geometry) {
    const segy::Layout& layout = survey_.layouts_[file];
    const rtm::TimeAxis own{geometry.delay, layout.interval(), layout.samples};
    const long long phase = (std::llround(own.start / own.interval * 1000) % 1000 + 1000) % 1000;
    Shot& shot = shots_[{geometry.record, geometry.source, own.interval, phase}];
    if (shot.traces++ == 0) {
      shot.source = survey_.frame_.to_grid(geometry.source);
      shot.time = own;
    }
    const double end = std::max(shot.time.end(), own.end());
    shot.time.start = std::min(shot.time.start, own.start);
    shot.time.samples = std::llround((end - shot.time.start) / own.interval) + 1;
    if (shot.runs.empty() || shot.runs.back().file != file ||
        shot.runs.back().first + shot.runs.back().count != index) {
      shot.runs.push_back({index, 0, static_cast<std::uint32_t>(file)});
    }
    ++shot.runs.back().count;
  }

  void require_traces() const {
    const TraceCounts& counts = survey_.counts_;
    if (counts.used > 0) return;
    if (counts.outside > 0) {
      throw InputError{first_file(),
                       "every trace has its source or receiver outside the model, which runs " +
                           survey_.frame_.span_of(grid_),
                       "compare model.origin with what `lilliput inspect` reports"};
    }
    if (counts.unselected > 0) {
      throw InputError{
          selection_.place, "data.records selects no trace",
          fmt::format("choose among the field records {} to {}", records_.low, records_.high)};
    }
    throw InputError{first_file(), "every trace is marked dead or auxiliary, at byte 29",
                     "if that byte means something else here, set data.headers.trace_code = 0"};
  }

  void require_geometry() const {
    const auto [x, y, z] = extent_;
    if (survey_.counts_.used > 1 && x.width() == 0 && y.width() == 0 && z.width() == 0) {
      throw InputError{first_file(), "the trace headers put every source and receiver at one point",
                       "if they are at other bytes, name those in [data.headers]"};
    }
    if (survey_.frame_.coordinates() == 2 &&
        y.width() > std::max(0.1 * x.width(), grid_.spacing[rtm::x_axis])) {
      throw InputError{
          first_file(),
          fmt::format("the line does not run along x: its y goes from {:.2f} to {:.2f}", y.low,
                      y.high),
          "place the model on the map with model.origin = [x, y, z] and "
          "model.rotation"};
    }
  }

  RecordedSurvey& survey_;
  const Selection& selection_;
  const rtm::Grid& grid_;
  std::map<Key, Shot> shots_;
  std::vector<float> samples_;
  std::optional<int> last_record_;
  bool takes_last_record_ = false;
  Bounds records_;
  std::array<Bounds, 3> extent_;
};

RecordedSurvey::RecordedSurvey(const Recording& recording, const rtm::Grid& grid,
                               const MapFrame& frame, std::optional<rtm::DirectMute> mute,
                               const Group& ranks)
    : headers_(recording.headers), frame_(frame), mute_(mute) {
  for (const std::filesystem::path& file : recording.files)
    layouts_.push_back(segy::read_layout(file));
  if (ranks.is_first()) index(recording.selection, grid);
  if (ranks.any(stop_requested())) throw Stopped("while checking the gathers");
  share_index(ranks);
}

void RecordedSurvey::share_index(const Group& ranks) {
  counts_ = ranks.broadcast(counts_);
  fingerprint_ = ranks.broadcast(fingerprint_);
  shots_.resize(ranks.broadcast(shots_.size()));
  for (Shot& shot : shots_) {
    shot.source = ranks.broadcast(shot.source);
    shot.time = ranks.broadcast(shot.time);
    shot.traces = ranks.broadcast(shot.traces);
    shot.runs.resize(ranks.broadcast(shot.runs.size()));
    ranks.broadcast_bytes(shot.runs.data(), shot.runs.size() * sizeof(Run), 0);
  }
}

void RecordedSurvey::index(const Selection& selection, const rtm::Grid& grid) {
  double total = 0;
  for (const segy::Layout& layout : layouts_) total += static_cast<double>(layout.traces);
  Indexer indexer(*this, selection, grid);
  Progress progress("checking gathers", total);
  double done = 0;
  for (std::size_t file = 0; file < layouts_.size(); ++file) {
    constexpr std::uint64_t between_reports = 4096;
    const std::uint64_t traces = layouts_[file].traces;
    for (std::uint64_t first = 0; first < traces; first += between_reports) {
      const std::uint64_t count = std::min(between_reports, traces - first);
      reader_of(file).for_each(first, count,
                               [&](const segy::Trace& trace) { indexer.add(file, trace); });
      progress.reach(done += static_cast<double>(count));
      if (stop_requested()) return;
    }
  }
  shots_ = indexer.finish();
}

segy::Reader& RecordedSurvey::reader_of(std::size_t file) const {
  if (!reader_ || open_file_ != file) reader_.emplace(layouts_[file]);
  open_file_ = file;
  return *reader_;
}

rtm::ShotGeometry RecordedSurvey::geometry(std::size_t shot) const {
  const std::lock_guard lock(reader_mutex_);
  rtm::ShotGeometry geometry{shots_[shot].source, {}};
  for (const Run& run : shots_[shot].runs) {
    reader_of(run.file).for_each_header(run.first, run.count, [&](const segy::Trace& trace) {
      geometry.receivers.push_back(frame_.to_grid(trace.geometry(headers_).receiver));
    });
  }
  return geometry;
}

rtm::Gather RecordedSurvey::read(std::size_t shot) {
  const std::lock_guard lock(reader_mutex_);
  const auto& [source, time, traces, runs] = shots_[shot];
  rtm::Gather gather{{source, {}}, time, large_vector<float>(traces * time.samples)};
  std::vector<rtm::Point>& receivers = gather.geometry.receivers;
  for (const Run& run : runs) {
    const segy::Layout& layout = layouts_[run.file];
    reader_of(run.file).for_each(run.first, run.count, [&](const segy::Trace& trace) {
      const segy::TraceGeometry geometry = trace.geometry(headers_);
      const auto late = std::llround((geometry.delay - gather.time.start) / gather.time.interval);
      if (late < 0 || late + layout.samples > gather.time.samples) {
        throw RunError{layout.place(trace.index()), "the file changed while the job ran",
                       "run the job again"};
      }
      trace.decode(&gather.samples[receivers.size() * gather.time.samples + late]);
      receivers.push_back(frame_.to_grid(geometry.receiver));
    });
  }
  if (mute_) rtm::mute_direct_arrivals(*mute_, gather);
  return gather;
}

}  // namespace lilliput::io
