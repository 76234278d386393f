// The ways in which SEG-Y stores a sample.
#pragma once

#include <cmath>
#include <cstddef>
#include <string_view>

#include "platforms/byte_order.hpp"

namespace lilliput::io::segy {

struct SampleFormat {
  int code;  ///< at byte 3225
  std::size_t bytes;
  std::string_view name;
  void (*decode)(const std::byte* from, std::size_t count, ByteOrder order, float* to);
};

inline constexpr int ieee_float_code = 5;

/// Whether data could have this size. A float whose bytes are in the wrong order often has not.
inline bool is_ordinary(float value) {
  return value == 0 || (std::abs(value) > 1e-20F && std::abs(value) < 1e20F);
}

/// Null for a code that SEG-Y does not define, and for the obsolete fixed point with gain.
const SampleFormat* sample_format(int code);

}  // namespace lilliput::io::segy
