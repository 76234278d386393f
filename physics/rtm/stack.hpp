// The sum of the shots' images.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "core/group.hpp"
#include "physics/rtm/grid.hpp"
#include "physics/rtm/layout.hpp"

namespace lilliput::rtm {

/// A sum in which neither the order of the terms nor their grouping changes a bit, whatever their
/// sizes. Each term is cut into digits of base 2^32, at places that are the same for all terms, and
/// digits are summed as integers with no carry. Only two places are kept: that of the leading digit
/// of the largest term, and the next. So the sum resolves at least 2^-32 of that term.
class Stack {
 public:
  /// Below the place of any number.
  static constexpr int no_place = -1000;

  explicit Stack(const Grid& grid);

  /// Adds `gain` times `values`, which fill `part` of the grid with z fastest.
  void add(const Box& part, const float* values, double gain);
  /// Adds another stack of this grid, from its `place()` and `digits()`.
  void add(int place, const std::int64_t* digits);
  /// Collective: moves every rank's sum into the first rank's.
  void pool(const Group& group);

  [[nodiscard]] std::vector<float> total() const;

  /// The leading digits count units of 2^(32 place).
  [[nodiscard]] int place() const { return place_; }
  /// For each cell, the sums of the leading digits and of the next.
  [[nodiscard]] const std::int64_t* digits() const { return digits_.get(); }

 private:
  void raise_to(int place);

  Grid grid_;
  std::unique_ptr<std::int64_t[], void (*)(void*)> digits_;
  int place_ = no_place;
};

}  // namespace lilliput::rtm
