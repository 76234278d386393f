// The plainest field of a grid code: floats on this rank's part of a grid, inside a halo.
#pragma once

#include <string>
#include <vector>

#include "core/array.hpp"
#include "core/halo_exchange.hpp"

namespace lilliput {

/// Copies share their cells, so kernels capture a field by value. Cells count from the part's
/// first.
class Field {
 public:
  /// All zero, the halo too.
  Field(const Exec& exec, const std::string& label, const CellBox& part, int halo)
      : halo_(halo),
        row_(part.size(2) + 2 * halo),
        plane_(row_ * (part.size(1) + 2 * halo)),
        cells_(zeros<float>(exec, label, plane_ * (part.size(0) + 2 * halo))),
        first_(cells_.data() + halo * (plane_ + row_ + 1)) {}

  LILLIPUT_INLINE float& operator()(int x, int y, int z) const {
    return first_[x * plane_ + y * row_ + z];
  }

  float* first() const { return first_; }
  HaloExchange::Shape halo_shape(bool diagonals = false) const {
    return {halo_, diagonals, 1, plane_, row_};
  }

 private:
  int halo_;
  Index row_, plane_;
  Array<float> cells_;
  float* first_;
};

/// The whole grid, z fastest, on the group's first rank; empty on the others. Collective.
std::vector<float> collect(const Exec& exec, const Group& group, const Decomposition& decomposition,
                           const Field& field);

}  // namespace lilliput
