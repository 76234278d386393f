#include "io/seismic/plot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/memory.hpp"
#include "io/files/input_file.hpp"
#include "io/files/names.hpp"
#include "io/job/seismic_job.hpp"
#include "io/pictures/bounds.hpp"
#include "io/seismic/figures.hpp"
#include "io/seismic/volume.hpp"

namespace lilliput::io {
namespace {

namespace fs = std::filesystem;

struct Figure {
  std::vector<Panel> panels;
  int columns = 1;
};

void add_sections(const std::vector<float>& values, const Axes& axes, const Quantity& quantity,
                  const PlotOptions& options, Figure& figure) {
  if (!options.slice.empty() && axes.size() != 3) {
    throw InputError{"--slice", "only a 3-D array can be sliced", "leave it out, or give --shape"};
  }
  Sections sections(axes, quantity, options.slice);
  sections.add(0, values);
  for (const HeatMap& map : sections.maps()) figure.panels.emplace_back(map);
  figure.columns = columns_for(axes);
}

Figure figure_of_job(const fs::path& path, const PlotOptions& options, const fs::path& png) {
  Setting setting = read_setting(JobFile(path, {}));
  for (const fs::path& input : setting.inputs) {
    if (same_file(input, png))
      throw InputError{png.string(), "this is an input of the job", "name another picture with -o"};
  }
  rtm::EarthModel& earth = setting.problem.earth;
  require_host_floats(path.string(), static_cast<double>(earth.grid.cells()));
  if (!earth.vp.stored) {
    earth.vp.stored = [&](const CellBox& box, float* values) {
      std::fill_n(values, box.cells(), earth.vp.uniform);
    };
  }
  const Axes axes = axes_of(earth.grid, setting.frame);
  Figure figure;
  const auto add = [&](const rtm::Property& property, const char* name, const char* unit) {
    if (!property.stored) return;
    add_sections(rtm::values_in(property.stored, rtm::all_nodes(earth.grid)), axes,
                 {name, unit, Palette::rising}, options, figure);
  };
  add(earth.vp, "vp", "m/s");
  add(earth.epsilon, "epsilon", "");
  add(earth.delta, "delta", "");
  add(earth.theta, "theta", "degrees");
  add(earth.phi, "phi", "degrees");
  return figure;
}

segy::TraceGeometry geometry_of(segy::Reader& reader, std::uint64_t index) {
  segy::TraceGeometry geometry;
  reader.for_each_header(std::min(index, reader.layout().traces - 1), 1,
                         [&](const segy::Trace& trace) { geometry = trace.geometry({}); });
  return geometry;
}

/// A gather's first traces share a source, and their receivers are not both at that point.
bool holds_gathers(segy::Reader& reader) {
  const segy::TraceGeometry first = geometry_of(reader, 0);
  const segy::TraceGeometry second = geometry_of(reader, 1);
  if (first.source != second.source) return false;
  return first.receiver != second.receiver || first.source != first.receiver;
}

Figure figure_of_gather(segy::Reader& reader, const PlotOptions& options) {
  const segy::Layout& layout = reader.layout();
  const segy::HeaderMap standard;
  const int record = options.record ? *options.record : geometry_of(reader, 0).record;
  std::vector<std::uint64_t> traces;
  Bounds records;
  double delay = 0;
  reader.for_each_header(0, layout.traces, [&](const segy::Trace& trace) {
    records.offer(trace.header().get(standard.record));
    if (trace.header().get(standard.record) != record || !trace.is_live(standard)) return;
    if (traces.empty()) delay = trace.delay(standard);
    traces.push_back(trace.index());
  });
  if (traces.empty()) {
    throw InputError{layout.path.string(), fmt::format("field record {} has no live trace", record),
                     fmt::format("give --record from {} to {}", records.low, records.high)};
  }
  require_host_floats(layout.path.string(), static_cast<double>(traces.size() * layout.samples));
  std::vector<float> values(traces.size() * layout.samples);
  for (std::size_t n = 0; n < traces.size(); ++n) {
    reader.for_each(traces[n], 1,
                    [&](const segy::Trace& trace) { trace.decode(&values[n * layout.samples]); });
  }
  const std::string title =
      fmt::format("{}, field record {}", layout.path.filename().string(), record);
  if (traces.size() == 1) {
    Curve curve{"", {}, {values.begin(), values.end()}};
    for (std::size_t n = 0; n < values.size(); ++n)
      curve.x.push_back(delay + n * layout.interval());
    return {{LineChart{title, "time (s)", "amplitude", {curve}}}};
  }
  for (std::size_t n = 0; n < layout.samples; ++n) {
    const auto gain =
        static_cast<float>(std::pow(std::abs(delay + n * layout.interval()), options.gain));
    for (std::size_t at = n; at < values.size(); at += layout.samples) values[at] *= gain;
  }
  return {
      {HeatMap{title,
               {"trace", traces.size(), 1, 1},
               {"time (s)", layout.samples, delay, layout.interval()},
               std::move(values),
               options.gain == 0 ? "amplitude" : fmt::format("amplitude * t^{:g}", options.gain),
               Palette::blue_and_red}}};
}

/// What a file says of its grid; any part may be empty.
struct GridHints {
  Shape shape;
  std::vector<double> spacing;
  std::vector<double> origin;
};

GridHints hints_of_segy(const VolumeFile& file) {
  GridHints hints{file.shape(), {}, {}};
  const std::size_t line = traces_per_line(file.path());
  if (line > 0) hints.shape = {hints.shape[0] / line, line, hints.shape[1]};
  segy::Reader reader(segy::read_layout(file.path()));
  if (!reader.layout().fingerprint) return hints;  // others' depth intervals vary in unit

  const segy::TraceGeometry first = geometry_of(reader, 0);
  const std::size_t across = hints.shape.size() - 1;
  bool turned = false;
  for (std::size_t axis = 0; axis < across; ++axis) {
    const std::size_t steps = hints.shape[axis] - 1;
    const MapPoint last = geometry_of(reader, axis + 1 < across ? steps * line : steps).source;
    const double length = std::hypot(last[0] - first.source[0], last[1] - first.source[1]);
    turned = turned || last[axis] - first.source[axis] < length;
    hints.spacing.push_back(length / static_cast<double>(steps));
    hints.origin.push_back(first.source[axis]);
  }
  if (turned) hints.origin.assign(across, 0);
  hints.spacing.push_back(reader.layout().microseconds / 1000);
  hints.origin.push_back(first.delay * 1000);
  return hints;
}

GridHints hints_of_hdf5(const VolumeFile& file) {
  const hdf5::Reader reader(file.path());
  GridHints hints{file.shape(), reader.numbers(file.dataset(), "spacing"),
                  reader.numbers(file.dataset(), "origin")};
  const std::vector<double> rotation = reader.numbers(file.dataset(), "rotation_degrees");
  if (!rotation.empty() && rotation[0] != 0 && !hints.origin.empty()) {
    std::fill(hints.origin.begin(), hints.origin.end() - 1, 0);
  }
  return hints;
}

/// An HDF5 file named alone stands for its image, or for its only dataset.
VolumeFile with_dataset(const VolumeFile& file) {
  if (!file.is_hdf5() || !file.dataset().empty()) return file;
  const std::vector<std::string> names = hdf5::Reader(file.path()).datasets();
  const bool has_image = std::find(names.begin(), names.end(), "/image") != names.end();
  if (!has_image && names.size() != 1) return file;
  return VolumeFile(file.path().string() + ":" + (has_image ? "/image" : names[0]));
}

Axes axes_of_volume(const VolumeFile& file, const PlotOptions& options) {
  GridHints hints;
  if (file.is_segy()) hints = hints_of_segy(file);
  if (file.is_hdf5()) hints = hints_of_hdf5(file);
  if (!options.shape.empty()) hints.shape = options.shape;
  const std::size_t rank = hints.shape.size();
  if ((rank != 2 && rank != 3) || std::count(hints.shape.begin(), hints.shape.end(), 0) > 0) {
    OpenFile::for_reading(file.path());
    throw InputError{file.path().string(), "this is not known to hold a 2-D or 3-D array",
                     "for raw float32, give --shape nx,nz or --shape nx,ny,nz"};
  }
  if (!options.spacing.empty() && options.spacing.size() != rank) {
    throw InputError{"--spacing", fmt::format("the array has {} axes", rank), "give one for each"};
  }
  if (!options.spacing.empty()) hints.spacing = options.spacing;
  const auto is_length = [](double step) { return std::isnormal(step) && step > 0; };
  if (hints.spacing.size() != rank ||
      !std::all_of(hints.spacing.begin(), hints.spacing.end(), is_length)) {
    hints.spacing.clear();
  }
  if (hints.origin.size() != hints.spacing.size()) hints.origin.clear();
  return axes_of(hints.shape, hints.spacing, hints.origin);
}

Figure figure_of_volume(const VolumeFile& file, const PlotOptions& options) {
  const Axes axes = axes_of_volume(file, options);
  Shape shape;
  for (const PictureAxis& axis : axes) shape.push_back(axis.count);
  const std::vector<float> values = file.read(shape);
  const bool swings = std::any_of(values.begin(), values.end(), [](float v) { return v < 0; });
  const std::string name =
      file.path().filename().string() + (file.is_hdf5() ? ":" : "") + file.dataset();
  Figure figure;
  add_sections(values, axes,
               {name, swings ? "amplitude" : "value", swings ? Palette::grey : Palette::rising},
               options, figure);
  return figure;
}

/// The image gathers of our own HDF5 files, which lie beside the image that gives their axes.
Figure figure_of_offsets(const VolumeFile& file) {
  const VolumeFile image(file.path().string() + ":/image");
  const Axes axes = axes_of_volume(image, {});
  Shape shape = image.shape();
  shape.insert(shape.begin(),
               hdf5::Reader(file.path()).numbers(file.dataset(), "offset_edges").size() - 1);
  const std::vector<float> values = file.read(shape);
  std::vector<std::vector<float>> by_offset;
  for (auto first = values.begin(); first != values.end(); first += values.size() / shape[0]) {
    by_offset.emplace_back(first, first + values.size() / shape[0]);
  }
  OffsetGathers gathers(axes, by_offset.size());
  gathers.add(0, by_offset);
  return {{gathers.map()}};
}

Figure figure_of(const fs::path& input, const PlotOptions& options, const fs::path& png) {
  const VolumeFile file(input);
  if (file.is_segy() && options.shape.empty()) {
    segy::Reader reader(segy::read_layout(input));
    if (options.record || reader.layout().traces == 1 || holds_gathers(reader)) {
      return figure_of_gather(reader, options);
    }
  }
  if (options.record) {
    throw InputError{"--record", "only SEG-Y gathers have field records", "leave it out"};
  }
  if (has_extension(input, {".toml"})) return figure_of_job(input, options, png);
  if (file.is_hdf5() &&
      hdf5::Reader(file.path()).numbers(file.dataset(), "offset_edges").size() > 1) {
    return figure_of_offsets(file);
  }
  return figure_of_volume(with_dataset(file), options);
}

}  // namespace

fs::path picture_path(const fs::path& input, const fs::path& requested) {
  const fs::path file = VolumeFile(input).path();
  fs::path png = requested.empty() ? fs::path(file).replace_extension(".png") : requested;
  if (!has_extension(png, {".png"}) || same_file(png, file)) {
    throw InputError{png.string(), "the picture needs a name of its own that ends in .png",
                     "give one with -o"};
  }
  return png;
}

void plot_seismic(const fs::path& input, const PlotOptions& options, const fs::path& png) {
  const Figure figure = figure_of(input, options, png);
  write_png(png, figure.panels, figure.columns);
}

}  // namespace lilliput::io
