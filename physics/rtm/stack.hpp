// The sum of the shots' images.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "physics/rtm/grid.hpp"
#include "physics/rtm/layout.hpp"

namespace lilliput::rtm {

/// Sums in 64-bit fixed point, so that the order of the terms changes no bit. The first term that
/// is not zero sets the unit: it keeps 2^-34 of its peak, and leaves 2^28 times that peak as room.
/// Only if the room runs out is the unit made coarser.
class Stack {
 public:
  explicit Stack(const Grid& grid);

  /// Adds `gain` times `values`, which fill `part` of the grid with z fastest.
  void add(const Box& part, const float* values, double gain);

  [[nodiscard]] std::vector<float> total() const;

 private:
  void coarsen(int bits);

  Grid grid_;
  std::unique_ptr<std::int64_t[], void (*)(void*)> sums_;
  std::optional<int> unit_exponent_;
  double sum_of_peaks_ = 0;
};

}  // namespace lilliput::rtm
