#include "physics/rtm/stack.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <mutex>
#include <new>

#include "core/error.hpp"
#include "core/host_loop.hpp"
#include "core/large_vector.hpp"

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

}  // namespace

// calloc leaves the zeroing to the threads that first touch each page.
Stack::Stack(const Grid& grid)
    : grid_(grid),
      digits_(static_cast<std::int64_t*>(std::calloc(2 * grid.cells(), sizeof(std::int64_t))),
              std::free) {
  if (!digits_) throw std::bad_alloc();
  prefer_huge_pages(digits_.get(), 2 * grid.cells() * sizeof(std::int64_t));
}

void Stack::add(const Box& part, const float* values, double gain) {
  // A gain with the digits of a float makes each product exact, fused with what follows or not.
  int exponent = 0;
  const auto mantissa = static_cast<float>(std::frexp(gain, &exponent));
  gain = std::ldexp(double{mantissa}, exponent);
  const double peak = peak_of(values, part.cells()) * std::abs(gain);
  if (peak < std::numeric_limits<float>::denorm_min()) return;
  if (!(peak < largest_term)) {
    throw RunError("image", "the image is too large for 32-bit floats",
                   "scale down the gathers or the wavelet");
  }
  raise_to(static_cast<int>(std::floor(static_cast<double>(std::ilogb(peak)) / digit_bits)));

  const double factor = std::ldexp(gain, -digit_bits * place_);
  const int depth = part.size(z_axis);
  for_each_run_on_host("rtm::stack::add", part.cells() / depth, [&](Index first, Index last) {
    for (Index row = first; row < last; ++row) {
      std::int64_t* sums =
          &digits_[2 * grid_.index(part.low[x_axis] + static_cast<int>(row / part.size(y_axis)),
                                   part.low[y_axis] + static_cast<int>(row % part.size(y_axis)),
                                   part.low[z_axis])];
      const float* terms = values + row * depth;
      for (Index z = 0; z < depth; ++z) {
        const double term = terms[z] * factor;
        const auto leading = static_cast<std::int64_t>(term);
        sums[2 * z] += leading;
        sums[2 * z + 1] +=
            static_cast<std::int64_t>((term - static_cast<double>(leading)) * digit_base);
      }
    }
  });
}

void Stack::add(int place, const std::int64_t* digits) {
  raise_to(place);
  const int shift = place_ - place;
  if (place == no_place || shift > 1) return;
  for (std::size_t n = 0; n < 2 * grid_.cells(); n += 2) {
    digits_[n + shift] += digits[n];
    if (shift == 0) digits_[n + 1] += digits[n + 1];
  }
}

void Stack::pool(const Group& group) {
  raise_to(static_cast<int>(group.largest(place_)));
  group.sum(digits_.get(), 2 * grid_.cells());
  if (!group.is_first()) *this = Stack(grid_);
}

void Stack::raise_to(int place) {
  if (place <= place_) return;
  for (std::size_t n = 0; place_ != no_place && n < 2 * grid_.cells(); n += 2) {
    digits_[n + 1] = place == place_ + 1 ? digits_[n] : 0;
    digits_[n] = 0;
  }
  place_ = place;
}

std::vector<float> Stack::total() const {
  std::vector<float> result = large_vector<float>(grid_.cells());
  const double unit = std::ldexp(1.0, digit_bits * place_);
  for_each_run_on_host("rtm::stack::total", static_cast<Index>(result.size()),
                       [&](Index first, Index last) {
                         for (Index i = first; i < last; ++i) {
                           const double sum = static_cast<double>(digits_[2 * i]) +
                                              static_cast<double>(digits_[2 * i + 1]) / digit_base;
                           result[i] = static_cast<float>(sum * unit);
                         }
                       });
  return result;
}

}  // namespace lilliput::rtm
