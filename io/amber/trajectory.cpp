#include "io/amber/trajectory.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <utility>

#include "core/error.hpp"
#include "io/amber/columns.hpp"

namespace lilliput::io::amber {
namespace {

const std::vector<md::Point>& part_of(const md::Frame& frame, const std::string& variable) {
  if (variable == "coordinates") return frame.positions;
  return variable == "velocities" ? frame.velocities : frame.forces;
}

bool has_contents(const std::string& path) {
  return std::filesystem::is_regular_file(path) && !std::filesystem::is_empty(path);
}

bool fits_netcdf(const TrajectoryLayout& layout) {
  const NetcdfFile file = NetcdfFile::open(layout.path, false);
  const auto wanted = [&](const char* variable) {
    return std::count(layout.contents.begin(), layout.contents.end(), variable) != 0;
  };
  bool fits = file.length("frame") && file.length("atom") == layout.atoms && file.has("time");
  for (const char* variable : {"coordinates", "velocities", "forces"}) {
    fits &= file.has(variable) == wanted(variable);
  }
  fits &= file.has("temp0") == layout.temperature;
  return fits && (!wanted("coordinates") || file.has("cell_lengths"));
}

/// After its title, an ASCII trajectory is a whole number of frames, all of one length.
bool fits_ascii(const TrajectoryLayout& layout, std::size_t title_bytes) {
  const auto bytes_of = [](std::size_t numbers) {
    const std::size_t lines = (numbers - 1) / trajectory_columns.per_line + 1;
    return numbers * trajectory_columns.width + lines;
  };
  const bool has_box = layout.contents[0] == "coordinates";
  const std::size_t frame_bytes = bytes_of(3 * layout.atoms) + (has_box ? bytes_of(3) : 0);
  return (std::filesystem::file_size(layout.path) - title_bytes) % frame_bytes == 0;
}

}  // namespace

void check_appendable(const TrajectoryLayout& layout) {
  if (!has_contents(layout.path)) return;
  std::string start(128, '\0');
  std::ifstream(layout.path, std::ios::binary).read(start.data(), 128);
  const bool is_netcdf = start.rfind("CDF\x02", 0) == 0;
  if (is_netcdf == layout.netcdf &&
      (is_netcdf ? fits_netcdf(layout) : fits_ascii(layout, start.find('\n') + 1))) {
    return;
  }
  throw InputError{
      layout.path,
      fmt::format("-A cannot add to this file: it does not hold whole {} frames of the "
                  "{} of {} atoms",
                  layout.netcdf ? "NetCDF" : "ASCII", fmt::join(layout.contents, " and "),
                  layout.atoms),
      "name another file, or keep the ioutfm, ntwprt, ntwv and ntwf that wrote it"};
}

TrajectoryWriter::TrajectoryWriter(TrajectoryLayout layout, const std::string& title)
    : layout_(std::move(layout)) {
  if (!layout_.netcdf) {
    ascii_.emplace(layout_.path);
    if (ascii_->is_new()) ascii_->add(fmt::format("{:<80}\n", title));
  } else if (has_contents(layout_.path)) {
    netcdf_.emplace(NetcdfFile::open(layout_.path, true));
    frames_ = netcdf_->length("frame").value_or(0);
  } else {
    NetcdfFile::Contents contents = layout_.contents;
    if (layout_.temperature) contents.emplace_back("temp0");
    netcdf_.emplace(NetcdfFile::create(layout_.path, layout_.path, NetcdfFile::Kind::trajectory,
                                       title, layout_.atoms, contents));
    netcdf_->flush();
  }
}

void TrajectoryWriter::add(const md::Frame& frame, double temperature) {
  const auto& contents = layout_.contents;
  const auto is_missing = [&](const std::string& name) { return part_of(frame, name).empty(); };
  if (std::any_of(contents.begin(), contents.end(), is_missing)) return;
  const bool has_box = contents[0] == "coordinates";
  if (netcdf_) {
    netcdf_->write("time", frames_, frame.time);
    if (layout_.temperature) netcdf_->write("temp0", frames_, temperature);
    for (const std::string& name : contents) netcdf_->write(name, frames_, part_of(frame, name));
    if (has_box) netcdf_->write(frames_, frame.box);
    netcdf_->flush();
  } else if (ascii_) {
    std::string text;
    append_columns(text, trajectory_columns, part_of(frame, contents[0]), layout_.atoms);
    if (has_box) append_columns(text, trajectory_columns, {frame.box.lengths}, 1);
    ascii_->add(text);
  }
  ++frames_;
}

}  // namespace lilliput::io::amber
