// Models, images and gathers as panels of a picture.
#pragma once

#include <string>
#include <vector>

#include "io/pictures/picture.hpp"
#include "io/seismic/map_frame.hpp"

namespace lilliput::io {

/// (x, z) or (x, y, z).
using Axes = std::vector<PictureAxis>;

struct Quantity {
  std::string name;
  std::string unit;
  Palette palette;
};

/// In metres; in node numbers if `spacing` is empty. An empty `origin` is zero.
Axes axes_of(const std::vector<std::size_t>& shape, const std::vector<double>& spacing,
             const std::vector<double>& origin);
/// A turned grid is drawn in its own coordinates, from its first node.
Axes axes_of(const rtm::Grid& grid, const MapFrame& frame);

/// A 2-D array whole, or three slices of a 3-D one through a point: by default, its middle.
std::vector<Panel> sections(const std::vector<float>& values, const Axes& axes,
                            const Quantity& quantity, const std::vector<double>& through = {});

/// The image gathers of a few places along x, side by side; in 3-D, at the middle y.
HeatMap offset_gathers(const std::vector<std::vector<float>>& by_offset, const Axes& axes);

/// How many panels of sections go side by side.
inline int columns_for(const Axes& axes) { return axes.size() == 3 ? 2 : 1; }

}  // namespace lilliput::io
