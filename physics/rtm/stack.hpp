// The sum of the shots' images.
#pragma once

#include <cstdint>
#include <vector>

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

  /// The host's threads serve only the one that drives the kernels.
  enum class Threads : std::uint8_t { all, callers };

  /// That of the leading digit of `gain` times the largest value. Throws RunError if sums of such
  /// terms could overflow a float.
  static int place_of(const std::vector<float>& values, double gain);

  explicit Stack(Threads threads = Threads::all) : threads_(threads) {}

  /// Starts a sum over a box, for terms whose places go up to this one.
  void reset(const Box& box, int place);

  /// Adds `gain` times `values`, which fill `part` with z fastest, as far as they lie in the box.
  void add(const Box& part, const float* values, double gain);
  /// The same for another stack, from its `box()`, `place()` and `digits()`.
  void add(const Box& part, int place, const std::int64_t* digits);

  void total(float* values) const;

  [[nodiscard]] const Box& box() const { return box_; }
  /// The leading digits count units of 2^(32 place).
  [[nodiscard]] int place() const { return place_; }
  /// For each cell, the sums of the leading digits and of the next.
  [[nodiscard]] const std::int64_t* digits() const { return digits_.data(); }

 private:
  template <class Visit>
  void for_each_row(const Box& part, const Visit& visit) const;

  Threads threads_;
  Box box_{};
  int place_ = no_place;
  std::vector<std::int64_t> digits_;
};

}  // namespace lilliput::rtm
