// How a property of the medium is rounded to 16 bits. `Stored` in formulas.hpp reads it
// back.
#pragma once

#include <cstdint>

#include "physics/rtm/earth_model.hpp"
#include "platforms/math.hpp"

namespace lilliput::rtm {

/// A code is a sign and a 15-bit level, and higher levels stand for larger magnitudes.
class Code {
 public:
  static constexpr int top_level = 0x7fff;
  /// The small floats have an exponent bias of 15, a float one of 127.
  static constexpr float rebias = 0x1p112F;

  /// The bits of a float's mantissa that `fp16` and `fp16n` drop.
  LILLIPUT_INLINE static int shift(Precision precision) {
    return precision == Precision::fp16 ? 13 : 12;
  }

  /// The code stands for (value - offset) / scale: as an integer in `fx16`, else as a small float.
  LILLIPUT_INLINE Code(Precision precision, float scale, float offset)
      : precision_(precision), scale_(scale), offset_(offset) {}

  /// The highest level that does not overshoot the value.
  [[nodiscard]] LILLIPUT_INLINE int level_below(float value) const {
    const float ratio = scale_ > 0 ? abs(value - offset_) / scale_ : 0;
    if (precision_ == Precision::fx16) return min(static_cast<int>(ratio), +top_level);
    if (ratio < smallest_normal) return 0;
    return min((bit_cast<std::int32_t>(ratio) - bias_difference) >> shift(precision_), +top_level);
  }

  /// The distance from the offset for which a level stands.
  [[nodiscard]] LILLIPUT_INLINE float magnitude(int level) const {
    if (precision_ == Precision::fx16) return static_cast<float>(level) * scale_;
    return level == 0 ? 0
                      : bit_cast<float>((level << shift(precision_)) + bias_difference) * scale_;
  }

  /// The level above, where there is one. Small floats below the normal range are all zero.
  [[nodiscard]] LILLIPUT_INLINE int next(int level) const {
    return level == top_level || (level == 0 && precision_ != Precision::fx16) ? level : level + 1;
  }

  [[nodiscard]] LILLIPUT_INLINE int nearest_level(float value) const {
    const int below = level_below(value);
    return 2 * abs(value - offset_) > magnitude(below) + magnitude(next(below)) ? next(below)
                                                                                : below;
  }

  /// What a level stands for, on the value's side of the offset.
  [[nodiscard]] LILLIPUT_INLINE float rounded(int level, float value) const {
    return offset_ + (value < offset_ ? -magnitude(level) : magnitude(level));
  }

  [[nodiscard]] LILLIPUT_INLINE std::int16_t with_sign(int level, float value) const {
    const int negative = precision_ == Precision::fx16 ? -level : level - 0x8000;
    return static_cast<std::int16_t>(value < offset_ ? negative : level);
  }

 private:
  static constexpr std::int32_t bias_difference = 112 << 23;
  static constexpr float smallest_normal = 0x1p-14F;

  Precision precision_;
  float scale_;
  float offset_;
};

}  // namespace lilliput::rtm
