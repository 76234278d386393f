// Where the model's grid lies on the map.
#pragma once

#include <string>
#include <vector>

#include "io/segy/reader.hpp"
#include "physics/rtm/grid.hpp"

namespace lilliput::io {

using segy::MapPoint;

class MapFrame {
 public:
  MapFrame() = default;
  /// `origin` is the first node: [x, y, z], or [x, z] for a 2-D model whose y is of no account.
  /// `rotation` turns the grid's x axis from the map's x towards its y, in degrees.
  MapFrame(int dimensions, const std::vector<double>& origin, double rotation);

  /// How many numbers the job gives for a point.
  [[nodiscard]] std::size_t coordinates() const { return coordinates_; }
  [[nodiscard]] const MapPoint& origin() const { return origin_; }
  [[nodiscard]] double rotation() const { return rotation_; }

  /// In 2-D, the point is projected onto the line.
  [[nodiscard]] rtm::Point to_grid(const MapPoint& point) const;
  [[nodiscard]] MapPoint to_map(const rtm::Point& point) const;

  /// As the job would give it, such as "[120, 15]".
  [[nodiscard]] std::string text_of(const MapPoint& point) const;
  /// Such as "from [0, 0] to [3000, 1200]".
  [[nodiscard]] std::string span_of(const rtm::Grid& grid) const;

 private:
  int dimensions_ = 2;
  std::size_t coordinates_ = 2;
  MapPoint origin_{};
  double rotation_ = 0;
  double cosine_ = 1;
  double sine_ = 0;
};

}  // namespace lilliput::io
