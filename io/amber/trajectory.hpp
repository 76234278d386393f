// Amber's trajectories of coordinates, velocities and forces, in NetCDF and ASCII.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "io/amber/netcdf.hpp"
#include "io/amber/text_file.hpp"
#include "physics/md/report.hpp"

namespace lilliput::io::amber {

struct TrajectoryLayout {
  std::string path;
  bool netcdf = true;
  NetcdfFile::Contents contents;  ///< in ASCII, just one
  std::size_t atoms = 0;
  long interval = 1;         ///< steps between frames
  bool temperature = false;  ///< each NetCDF frame has its replica's target
};

/// Throws InputError if a file is already there, and frames of this layout cannot be added to it.
void check_appendable(const TrajectoryLayout& layout);

/// Adds to any frames that are there. The file is valid after every frame.
class TrajectoryWriter {
 public:
  TrajectoryWriter(TrajectoryLayout layout, const std::string& title);

  /// Does nothing with a frame that lacks a part which this file holds.
  void add(const md::Frame& frame, double temperature = 0);

 private:
  TrajectoryLayout layout_;
  std::optional<NetcdfFile> netcdf_;
  std::optional<TextFile> ascii_;
  std::size_t frames_ = 0;
};

}  // namespace lilliput::io::amber
