// Models, images and gathers as panels of a picture.
#pragma once

#include <array>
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
class Sections {
 public:
  Sections(const Axes& axes, const Quantity& quantity, const std::vector<double>& through = {});

  /// Takes what it needs of the array's planes from `first_x` on.
  void add(std::size_t first_x, const std::vector<float>& planes);
  [[nodiscard]] const std::vector<HeatMap>& maps() const { return maps_; }

 private:
  Axes axes_;
  std::vector<HeatMap> maps_;
  std::array<std::size_t, 3> through_{};  ///< nodes
  std::size_t thinning_ = 1;              ///< of a line that is far longer than a picture is wide
};

/// The image gathers of a few places along x, side by side; in 3-D, at the middle y.
class OffsetGathers {
 public:
  OffsetGathers(const Axes& axes, std::size_t classes);

  /// As `Sections::add`, with the planes of each class.
  void add(std::size_t first_x, const std::vector<std::vector<float>>& by_offset);
  [[nodiscard]] const HeatMap& map() const { return map_; }

 private:
  Axes axes_;
  HeatMap map_;
};

/// How many panels of sections go side by side.
inline int columns_for(const Axes& axes) { return axes.size() == 3 ? 2 : 1; }

}  // namespace lilliput::io
