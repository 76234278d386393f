#include "physics/rtm/stack.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <mutex>
#include <new>

#include "core/error.hpp"
#include "core/host_loop.hpp"

namespace lilliput::rtm {
namespace {

constexpr int resolved_bits = 34;
constexpr int usable_bits = 62;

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
      sums_(static_cast<std::int64_t*>(std::calloc(grid.cells(), sizeof(std::int64_t))),
            std::free) {
  if (!sums_) throw std::bad_alloc();
}

void Stack::add(const Box& part, const float* values, double gain) {
  const double peak = peak_of(values, part.cells()) * std::abs(gain);
  if (peak == 0) return;
  sum_of_peaks_ += peak;
  if (!(sum_of_peaks_ < std::numeric_limits<float>::max())) {
    throw RunError("image", "the image is too large for 32-bit floats",
                   "scale down the gathers or the wavelet");
  }
  const int exponent = unit_exponent_.value_or(std::ilogb(peak) - resolved_bits);
  const int overflow = std::max(0, std::ilogb(sum_of_peaks_) + 1 - exponent - usable_bits);
  if (overflow > 0) coarsen(overflow);
  unit_exponent_ = exponent + overflow;

  const double factor = std::ldexp(gain, -*unit_exponent_);
  const int depth = part.size(z_axis);
  for_each_run_on_host("rtm::stack::add", part.cells() / depth, [&](Index first, Index last) {
    for (Index row = first; row < last; ++row) {
      std::int64_t* sums = &sums_[grid_.index(
          part.low[x_axis] + static_cast<int>(row / part.size(y_axis)),
          part.low[y_axis] + static_cast<int>(row % part.size(y_axis)), part.low[z_axis])];
      const float* terms = values + row * depth;
      for (int z = 0; z < depth; ++z) sums[z] += static_cast<std::int64_t>(terms[z] * factor);
    }
  });
}

void Stack::coarsen(int bits) {
  std::for_each(sums_.get(), sums_.get() + grid_.cells(), [&](std::int64_t& sum) {
    sum = bits > usable_bits ? 0 : sum / (std::int64_t{1} << bits);
  });
}

std::vector<float> Stack::total() const {
  std::vector<float> result(grid_.cells());
  const double unit = std::ldexp(1.0, unit_exponent_.value_or(0));
  for_each_run_on_host("rtm::stack::total", static_cast<Index>(result.size()),
                       [&](Index first, Index last) {
                         for (Index i = first; i < last; ++i)
                           result[i] = static_cast<float>(static_cast<double>(sums_[i]) * unit);
                       });
  return result;
}

}  // namespace lilliput::rtm
