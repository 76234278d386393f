// [survey] and [data].
#include <fmt/format.h>
#include <glob.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "io/files/input_file.hpp"
#include "io/hdf5/file.hpp"
#include "io/job/seismic_job.hpp"

namespace lilliput::io {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_points = 10'000'000;
constexpr double most_samples = 1e8;

MapPoint read_point(const Entry& point, const MapFrame& frame) {
  const std::vector<Entry> items = point.items();
  if (!point || items.size() != frame.coordinates()) {
    point.refuse(fmt::format("{} needs {} coordinates here", point.key(), frame.coordinates()),
                 frame.coordinates() == 2 ? "write [x, z]" : "write [x, y, z]");
  }
  return {items.front().number(), items.size() == 3 ? items[1].number() : 0, items.back().number()};
}

/// A line has one step and one count. A patch has a list of each, and the last varies fastest.
void add_pattern(const Entry& pattern, const MapFrame& frame, std::vector<MapPoint>& points) {
  pattern.allow_only({"first", "step", "count"});
  const std::vector<Entry> counts = pattern["count"].items();
  const Entry step = pattern["step"];
  const std::vector<Entry> steps = pattern["count"].is_list() ? step.items() : std::vector{step};
  if (steps.size() != counts.size()) {
    step.refuse(
        fmt::format("{} must hold one step for each of the {} counts", step.key(), counts.size()),
        "write a patch as step = [[50, 0, 0], [0, 50, 0]], count = [40, 20]");
  }
  std::vector<MapPoint> made{read_point(pattern["first"], frame)};
  for (std::size_t axis = 0; axis < counts.size(); ++axis) {
    const std::size_t count = counts[axis].integer(1);
    const MapPoint d = read_point(steps[axis], frame);
    if (points.size() + made.size() * count > most_points) {
      counts[axis].refuse(fmt::format("{} has over {} points", pattern.key(), most_points),
                          "use fewer, or divide the survey among several jobs");
    }
    std::vector<MapPoint> repeated;
    for (const MapPoint& p : made) {
      for (std::size_t n = 0; n < count; ++n) {
        const auto k = static_cast<double>(n);
        repeated.push_back({p[0] + k * d[0], p[1] + k * d[1], p[2] + k * d[2]});
      }
    }
    made = std::move(repeated);
  }
  points.insert(points.end(), made.begin(), made.end());
}

PointList read_points(const Entry& entry, const MapFrame& frame) {
  PointList list{entry.place(), {}};
  const std::vector<Entry> items = entry.items();
  if (!entry || items.empty() || !(items.front().is_list() || items.front().is_table())) {
    entry.refuse(fmt::format("{} {}", entry.key(), entry ? "holds no points" : "is missing"),
                 "give a list of points, as [[0, 10], [50, 10]], or { first, step, count }");
  }
  for (const Entry& item : items) {
    if (item.is_table()) {
      add_pattern(item, frame, list.points);
    } else {
      list.points.push_back(read_point(item, frame));
    }
  }
  return list;
}

rtm::TimeAxis read_time_axis(const Entry& survey) {
  const double duration = survey["duration"].positive();
  const double interval = survey["sample_interval"].positive();
  // A duration that is a whole number of intervals but for rounding keeps its last sample.
  const double intervals = std::floor(duration / interval + 0.01);
  if (intervals < 1 || intervals > most_samples) {
    survey["sample_interval"].refuse(
        fmt::format("survey.duration = {:g} s is {:g} times survey.sample_interval", duration,
                    duration / interval),
        fmt::format("give both in seconds; a trace holds 2 to {:g} samples", most_samples));
  }
  return {0, interval, static_cast<std::size_t>(intervals) + 1};
}

Selection read_selection(const Entry& data) {
  data.allow_only({"shots", "records", "drop_outside", "headers"});
  Selection selection;
  if (const Entry drop = data["drop_outside"]) selection.drop_outside = drop.flag();
  const Entry records = data["records"];
  selection.place = records.place();
  if (!records) return selection;
  for (const Entry& item : records.items()) {
    if (!item.is_table()) {
      selection.records.push_back({item.integer(INT32_MIN), item.integer(INT32_MIN), 1});
      continue;
    }
    item.allow_only({"first", "last", "step"});
    const int first = item["first"].integer(INT32_MIN);
    selection.records.push_back({first, item["last"] ? item["last"].integer(first) : INT32_MAX,
                                 item["step"] ? item["step"].integer(1) : 1});
  }
  if (selection.records.empty()) records.refuse("data.records is empty", "remove it to take all");
  return selection;
}

segy::HeaderMap read_header_map(const Entry& headers) {
  segy::HeaderMap map;
  const std::vector<std::pair<std::string_view, segy::MovableField*>> fields{
      {"record", &map.record},
      {"trace_code", &map.trace_code},
      {"source_x", &map.source_x},
      {"source_y", &map.source_y},
      {"source_depth", &map.source_depth},
      {"source_elevation", &map.source_elevation},
      {"receiver_x", &map.receiver_x},
      {"receiver_y", &map.receiver_y},
      {"receiver_elevation", &map.receiver_elevation},
      {"coordinate_scalar", &map.coordinate_scalar},
      {"elevation_scalar", &map.elevation_scalar},
      {"delay", &map.delay}};
  std::vector<std::string_view> names(fields.size());
  std::transform(fields.begin(), fields.end(), names.begin(), [](auto f) { return f.first; });
  headers.allow_only(names);
  for (const auto& [name, field] : fields) {
    const Entry entry = headers[name];
    if (!entry) continue;
    if (entry.is_table()) {
      entry.allow_only({"byte", "size"});
      field->size = entry["size"].integer(2, 4);
      if (field->size == 3) entry["size"].refuse(entry.key() + " has 3 bytes", "make it 2 or 4");
    }
    const int last = static_cast<int>(segy::trace_header_bytes) + 1 - field->size;
    field->byte = (entry.is_table() ? entry["byte"] : entry).integer(0, last);
  }
  return map;
}

/// The file of that name if there is one, or else those that its wildcards match, sorted.
std::vector<fs::path> files_matching(const Entry& name) {
  if (fs::exists(name.path()) || name.text().find_first_of("*?[") == std::string::npos) {
    return {name.path()};
  }
  // Wildcards count in the name as written, but not in the job's own folder.
  std::string pattern;
  const std::string full = name.path().string();
  for (const char c : full.substr(0, full.size() - name.text().size())) {
    pattern += c == '/' ? std::string{c} : std::string{'\\', c};
  }
  pattern += name.text();
  glob_t found{};
  ::glob(pattern.c_str(), 0, nullptr, &found);
  std::vector<fs::path> files(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  ::globfree(&found);
  if (files.empty()) name.refuse("no file matches " + full, "check the pattern in data.shots");
  return files;
}

}  // namespace

PlannedSurvey read_planned_survey(const JobFile& job, const Setting& setting) {
  const Entry survey = job["survey"];
  survey.allow_only({"sources", "receivers", "moving_receivers", "duration", "sample_interval"});
  const Selection selection = read_selection(job["data"]);
  if (const Entry headers = job["data.headers"]) {
    headers.refuse("data.headers is for reading gathers; `model` writes the standard bytes",
                   "remove it");
  }
  if (const Entry shots = job["data.shots"];
      hdf5::has_hdf5_name(shots.path()) || shots.text().find_first_of("*?") != std::string::npos) {
    shots.refuse(fmt::format("`model` cannot write its gathers to {}", shots.text()),
                 "set data.shots to one name that ends in .sgy or .su");
  }
  Acquisition acquisition{read_points(survey["sources"], setting.frame),
                          read_points(survey["receivers"], setting.frame),
                          survey["moving_receivers"] && survey["moving_receivers"].flag(),
                          read_time_axis(survey)};
  return {std::move(acquisition), selection, setting.problem.earth.grid, setting.frame};
}

Recording read_recording(const JobFile& job, const std::vector<fs::path>& other_inputs) {
  Recording recording{{}, read_header_map(job["data.headers"]), read_selection(job["data"])};
  const Entry shots = job["data.shots"];
  std::set<fs::path> seen;
  for (const Entry& name : shots.items()) {
    for (const fs::path& file : files_matching(name)) {
      if (!seen.insert(fs::weakly_canonical(file)).second) {
        name.refuse(fmt::format("data.shots names {} twice", file.string()), "name each file once");
      }
      for (const fs::path& other : other_inputs) {
        if (!same_file(file, other)) continue;
        name.refuse(
            fmt::format("data.shots names {}, which is not gathers but another of the job's inputs",
                        file.string()),
            "name only the files of gathers");
      }
      recording.files.push_back(file);
    }
  }
  if (recording.files.empty()) shots.refuse("data.shots is empty", "name the files of gathers");
  return recording;
}

}  // namespace lilliput::io
