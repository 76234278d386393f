#include "io/seismic/map_frame.hpp"

#include <fmt/format.h>

#include <cmath>

namespace lilliput::io {

MapFrame::MapFrame(int dimensions, const std::vector<double>& origin, double rotation)
    : dimensions_(dimensions),
      coordinates_(origin.size()),
      origin_{origin.front(), origin.size() == 3 ? origin[1] : 0, origin.back()},
      rotation_(rotation),
      cosine_(std::cos(rotation * M_PI / 180)),
      sine_(std::sin(rotation * M_PI / 180)) {}

rtm::Point MapFrame::to_grid(const MapPoint& point) const {
  const double east = point[0] - origin_[0];
  const double north = point[1] - origin_[1];
  return {cosine_ * east + sine_ * north, dimensions_ == 3 ? cosine_ * north - sine_ * east : 0,
          point[2] - origin_[2]};
}

MapPoint MapFrame::to_map(const rtm::Point& point) const {
  return {origin_[0] + cosine_ * point[0] - sine_ * point[1],
          origin_[1] + sine_ * point[0] + cosine_ * point[1], origin_[2] + point[2]};
}

std::string MapFrame::text_of(const MapPoint& point) const {
  const auto rounded = [&](int axis) { return std::round(point[axis] * 100) / 100 + 0.0; };
  if (coordinates_ == 2) return fmt::format("[{}, {}]", rounded(0), rounded(2));
  return fmt::format("[{}, {}, {}]", rounded(0), rounded(1), rounded(2));
}

std::string MapFrame::span_of(const rtm::Grid& grid) const {
  const MapPoint corner = to_map({grid.extent(0), grid.extent(1), grid.extent(2)});
  const std::string span = fmt::format("from {} to {}", text_of(origin_), text_of(corner));
  return rotation_ == 0 ? span : fmt::format("{}, turned by {:g} degrees", span, rotation_);
}

}  // namespace lilliput::io
