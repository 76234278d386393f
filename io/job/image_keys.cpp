// [image].
#include <fmt/format.h>

#include <algorithm>

#include "core/memory.hpp"
#include "io/hdf5/file.hpp"
#include "io/job/seismic_job.hpp"

namespace lilliput::io {
namespace {

std::vector<double> read_offsets(const Entry& offsets) {
  std::vector<double> edges;
  for (const Entry& item : offsets.items()) {
    if (!edges.empty() && item.number() <= edges.back()) {
      item.refuse("image.offsets must rise", "list the edges of the classes, as [0, 500, 1000]");
    }
    edges.push_back(item.not_negative());
  }
  constexpr std::size_t most_edges = 1001;
  if (edges.size() > most_edges) {
    offsets.refuse("image.offsets makes over 1000 classes", "use fewer, wider ones");
  }
  if (edges.size() == 1) {
    offsets.refuse("image.offsets needs at least two edges", "list them, as [0, 500, 1000]");
  }
  return edges;
}

rtm::ImageOptions read_options(const Entry& image) {
  using rtm::SnapshotMode;
  rtm::ImageOptions options;
  if (const Entry snapshots = image["snapshots"]) {
    options.snapshots = snapshots.choice<SnapshotMode>({{"auto", SnapshotMode::automatic},
                                                        {"memory", SnapshotMode::memory},
                                                        {"disk", SnapshotMode::disk},
                                                        {"recompute", SnapshotMode::recompute}});
  }
  if (const Entry tolerance = image["tolerance"]) options.tolerance = tolerance.not_negative();
  if (const Entry interval = image["interval"]) options.interval = interval.positive();
  if (const Entry top = image["max_frequency"]) options.max_frequency = top.positive();
  if (const Entry laplacian = image["laplacian"]) options.laplacian = laplacian.flag();
  if (const Entry light = image["illumination"]) options.illumination = light.flag();
  if (const Entry offsets = image["offsets"]) options.offsets = read_offsets(offsets);
  return options;
}

double read_speed(const Entry& entry) {
  constexpr double slowest = 50;
  if (entry.positive() >= slowest) return entry.number();
  entry.refuse(fmt::format("{} = {:g} looks like km/s", entry.key(), entry.number()),
               "give the speed in m/s");
}

rtm::DirectMute read_direct_mute(const Entry& entry, const rtm::Wavelet& wavelet) {
  if (!entry.is_table()) return rtm::direct_mute_for(wavelet, read_speed(entry));
  entry.allow_only({"speed", "time", "taper"});
  rtm::DirectMute mute = rtm::direct_mute_for(wavelet, read_speed(entry["speed"]));
  if (const Entry time = entry["time"]) mute.time = time.number();
  if (const Entry taper = entry["taper"]) mute.taper = taper.not_negative();
  return mute;
}

std::vector<double> read_mute_depths(const Entry& image, const Setting& setting) {
  const rtm::EarthModel& earth = setting.problem.earth;
  const double bottom = earth.grid.extent(rtm::z_axis);
  if (!image["water_mute"] && !image["depth_mute"]) return {};
  require_host_floats(image.place(),
                      4.0 * earth.grid.shape[rtm::x_axis] * earth.grid.shape[rtm::y_axis]);
  std::vector<double> depths;
  if (const Entry water = image["water_mute"]) {
    depths = rtm::water_bottom(earth, read_speed(water));
    if (*std::min_element(depths.begin(), depths.end()) > bottom) {
      water.refuse("image.water_mute would mute the whole image, as no part of the model is faster",
                   "give a speed just above the water's");
    }
  }
  if (const Entry given = image["depth_mute"]) {
    const double depth = given.number() - setting.frame.origin()[rtm::z_axis];
    if (depth >= bottom) {
      given.refuse("image.depth_mute would mute the whole image", "give a depth inside the model");
    }
    depths.resize(earth.grid.cells() / earth.grid.shape[rtm::z_axis]);
    for (double& column : depths) column = std::max(column, depth);
  }
  return depths;
}

}  // namespace

Imaging read_imaging(const JobFile& job, const Setting& setting) {
  const Entry image = job["image"];
  image.allow_only({"output", "snapshots", "tolerance", "scratch", "interval", "max_frequency",
                    "laplacian", "illumination", "offsets", "direct_mute", "water_mute",
                    "depth_mute", "first_inline", "first_crossline"});
  Imaging imaging;
  imaging.options = read_options(image);
  imaging.output = image["output"].path();
  if (!hdf5::has_hdf5_name(imaging.output) && !segy::has_segy_name(imaging.output)) {
    image["output"].refuse("the name in image.output does not say which format to write",
                           "end it in .h5 for HDF5, or .sgy for SEG-Y");
  }
  imaging.scratch = std::filesystem::absolute(imaging.output).parent_path();
  if (const Entry scratch = image["scratch"]) {
    imaging.scratch = scratch.path();
    if (!std::filesystem::is_directory(imaging.scratch)) {
      scratch.refuse(
          fmt::format("image.scratch names {}, which is not a folder", imaging.scratch.string()),
          "create it, or name another");
    }
  }
  constexpr int largest_line = 1'000'000'000;
  if (const Entry first = image["first_inline"]) {
    imaging.line_numbers.first_inline = first.integer(0, largest_line);
  }
  if (const Entry first = image["first_crossline"]) {
    imaging.line_numbers.first_crossline = first.integer(0, largest_line);
  }
  if (const Entry mute = image["direct_mute"]) {
    imaging.direct_mute = read_direct_mute(mute, setting.problem.wavelet);
  }
  imaging.mute_depths = read_mute_depths(image, setting);
  return imaging;
}

}  // namespace lilliput::io
