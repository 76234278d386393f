// `lilliput plot`, for seismic files.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <vector>

namespace lilliput::io {

struct PlotOptions {
  std::vector<std::size_t> shape;  ///< for files that do not give it
  std::vector<double> spacing;
  std::vector<double> slice;  ///< the point through which a 3-D array is cut
  std::optional<int> record;  ///< the shot to draw; by default, that of the first trace
  double gain = 1;            ///< a gather is multiplied by time to this power
};

/// `requested` or, if that is empty, a PNG named after the input and beside it.
std::filesystem::path picture_path(const std::filesystem::path& input,
                                   const std::filesystem::path& requested);

/// Draws a job's earth model, a shot gather, or a model or image in any format that a job can name.
void plot_seismic(const std::filesystem::path& input, const PlotOptions& options,
                  const std::filesystem::path& png);

}  // namespace lilliput::io
