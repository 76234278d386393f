#include "physics/rtm/stack.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <mutex>

#include "core/error.hpp"
#include "core/host_loop.hpp"

namespace lilliput::rtm {
namespace {

constexpr int digit_bits = 32;
constexpr double digit_base = 0x1p32;
constexpr double largest_term = 0x1p110;  ///< leaves a float the room for a sum of many

/// As integers, magnitudes compare like floats, and NaN is the largest.
float peak_of(const float* values, Index count) {
  std::int32_t peak = 0;
  std::mutex mutex;
  for_each_run_on_host("rtm::stack::peak", count, [&](Index first, Index last) {
    std::int32_t own = 0;
    for (Index i = first; i < last; ++i)
      own = std::max(own, bit_cast<std::int32_t>(values[i]) & INT32_MAX);
    const std::lock_guard lock(mutex);
    peak = std::max(peak, own);
  });
  return bit_cast<float>(peak);
}

/// A gain with the digits of a float makes each product exact, fused with what follows or not.
double shortened(double gain) {
  int exponent = 0;
  const auto mantissa = static_cast<float>(std::frexp(gain, &exponent));
  return std::ldexp(double{mantissa}, exponent);
}

}  // namespace

int Stack::place_of(const std::vector<float>& values, double gain) {
  const double peak =
      peak_of(values.data(), static_cast<Index>(values.size())) * std::abs(shortened(gain));
  if (peak == 0) return no_place;
  if (!(peak < largest_term)) {
    throw RunError("image", "the image is too large for 32-bit floats",
                   "scale down the gathers or the wavelet");
  }
  return static_cast<int>(std::floor(static_cast<double>(std::ilogb(peak)) / digit_bits));
}

/// Calls visit(first cell in the box, first cell in `part`, cells) for each row that is in both.
template <class Visit>
void Stack::for_each_row(const Box& part, const Visit& visit) const {
  const Box both = intersection(part, box_);
  if (both.empty()) return;
  const auto run = [&](Index first, Index last) {
    for (Index row = first; row < last; ++row) {
      const int x = both.low[x_axis] + static_cast<int>(row / both.size(y_axis));
      const int y = both.low[y_axis] + static_cast<int>(row % both.size(y_axis));
      const int z = both.low[z_axis];
      visit(box_.index(x, y, z), part.index(x, y, z), Index{both.size(z_axis)});
    }
  };
  const Index rows = both.cells() / both.size(z_axis);
  if (threads_ == Threads::callers) return run(0, rows);
  for_each_run_on_host("rtm::stack::rows", rows, run);
}

void Stack::reset(const Box& box, int place) {
  box_ = box;
  place_ = place;
  digits_.resize(2 * box.cells());
  for_each_row(box, [&](Index first, Index /*same*/, Index cells) {
    std::fill_n(&digits_[2 * first], 2 * cells, 0);
  });
}

void Stack::add(const Box& part, const float* values, double gain) {
  if (place_ == no_place) return;
  const double factor = std::ldexp(shortened(gain), -digit_bits * place_);
  for_each_row(part, [&](Index own, Index theirs, Index cells) {
    std::int64_t* const sums = &digits_[2 * own];
    for (Index z = 0; z < cells; ++z) {
      const double term = values[theirs + z] * factor;
      const auto leading = static_cast<std::int64_t>(term);
      sums[2 * z] += leading;
      sums[2 * z + 1] +=
          static_cast<std::int64_t>((term - static_cast<double>(leading)) * digit_base);
    }
  });
}

void Stack::add(const Box& part, int place, const std::int64_t* digits) {
  const int shift = place_ - place;
  if (shift > 1) return;
  for_each_row(part, [&](Index own, Index theirs, Index cells) {
    for (Index n = 0; n < 2 * cells; n += 1 + shift)
      digits_[2 * own + n + shift] += digits[2 * theirs + n];
  });
}

void Stack::total(float* values) const {
  const double unit = std::ldexp(1.0, digit_bits * place_);
  for_each_row(box_, [&](Index first, Index /*same*/, Index cells) {
    for (Index i = first; i < first + cells; ++i) {
      const double sum = static_cast<double>(digits_[2 * i]) +
                         static_cast<double>(digits_[2 * i + 1]) / digit_base;
      values[i] = static_cast<float>(sum * unit);
    }
  });
}

}  // namespace lilliput::rtm
