#pragma once

#include <array>
#include <optional>
#include <vector>

#include "core/cell_box.hpp"

namespace lilliput {

/// A grid cut along its axes into one box for each rank.
class Decomposition {
 public:
  struct Axis {
    int cells;
    int granule = 1;   ///< cuts fall on multiples of this
    int thinnest = 1;  ///< the fewest cells of a part, if the axis is cut
    double cost = 1;   ///< of exchanging a face across this axis, in planes of cells updated
    std::vector<double> work = {};  ///< of each plane of cells, in any unit; empty if all are equal
  };

  /// The cuts that leave the busiest part the least to update and exchange; nothing if the grid is
  /// too small for so many parts.
  static std::optional<Decomposition> choose(const std::array<Axis, 3>& axes, int parts);

  int parts() const { return parts_along(0) * parts_along(1) * parts_along(2); }
  int parts_along(int axis) const { return static_cast<int>(cuts_[axis].size()) - 1; }
  CellBox part(int rank) const;

  /// The rank that lies -1, 0 or 1 parts away along each axis; nothing beyond the grid's edge.
  std::optional<int> neighbour(int rank, const std::array<int, 3>& direction) const;

 private:
  std::array<int, 3> place_of(int rank) const;

  std::array<std::vector<int>, 3> cuts_;  ///< with both ends of the axis
};

}  // namespace lilliput
