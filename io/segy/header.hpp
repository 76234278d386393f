// The fields of SEG-Y's headers, at the byte numbers that the standard prints (from 1).
#pragma once

#include <cstddef>
#include <cstdint>

#include "platforms/byte_order.hpp"

namespace lilliput::io::segy {

inline constexpr std::size_t text_header_bytes = 3200;
inline constexpr std::size_t file_header_bytes = 3600;
inline constexpr std::size_t trace_header_bytes = 240;

/// A field whose type the standard fixes.
template <class Value>
struct Field {
  int byte;
};

/// A signed integer of 2 or 4 bytes that a user may move. At byte 0 it is absent, and reads as 0.
struct MovableField {
  int byte;
  int size;
};

namespace file_field {
inline constexpr Field<std::uint16_t> ensemble_traces{3213};
inline constexpr Field<std::uint16_t> interval{3217};
inline constexpr Field<std::uint16_t> samples{3221};
inline constexpr Field<std::int16_t> format{3225};
inline constexpr Field<std::int16_t> sorting{3229};
inline constexpr Field<std::int16_t> length_unit{3255};
inline constexpr Field<std::uint8_t> major_revision{3501};
inline constexpr Field<std::uint8_t> minor_revision{3502};
inline constexpr Field<std::int16_t> fixed_length{3503};
inline constexpr Field<std::int16_t> extended_texts{3505};
// Revision 2
inline constexpr Field<std::uint32_t> long_samples{3269};
inline constexpr Field<double> long_interval{3273};
inline constexpr Field<std::uint32_t> byte_order_mark{3297};
inline constexpr Field<std::uint32_t> extra_trace_headers{3507};
inline constexpr Field<std::uint64_t> traces{3513};
inline constexpr Field<std::uint64_t> first_trace{3521};
inline constexpr Field<std::int32_t> trailers{3529};
}  // namespace file_field

namespace trace_field {
inline constexpr Field<std::int32_t> number_in_line{1};
inline constexpr Field<std::int32_t> number_in_file{5};
inline constexpr Field<std::int32_t> channel{13};
inline constexpr Field<std::int32_t> cdp{21};
inline constexpr Field<std::int32_t> number_in_cdp{25};
inline constexpr Field<std::int32_t> offset{37};
inline constexpr Field<std::int16_t> coordinate_unit{89};
inline constexpr Field<std::uint16_t> samples{115};
inline constexpr Field<std::uint16_t> interval{117};
inline constexpr Field<std::int32_t> cdp_x{181};
inline constexpr Field<std::int32_t> cdp_y{185};
inline constexpr Field<std::int32_t> in_line{189};
inline constexpr Field<std::int32_t> cross_line{193};
inline constexpr Field<std::int16_t> time_scalar{215};
// Ours, in bytes that Seismic Unix leaves free
inline constexpr Field<std::uint32_t> fingerprint{229};
inline constexpr Field<std::uint64_t> signature{233};
}  // namespace trace_field

/// Where a trace's geometry is; by default, where the standard puts it.
struct HeaderMap {
  MovableField record{9, 4};
  MovableField trace_code{29, 2};
  MovableField receiver_elevation{41, 4};
  MovableField source_elevation{45, 4};
  MovableField source_depth{49, 4};
  MovableField elevation_scalar{69, 2};
  MovableField coordinate_scalar{71, 2};
  MovableField source_x{73, 4};
  MovableField source_y{77, 4};
  MovableField receiver_x{81, 4};
  MovableField receiver_y{85, 4};
  MovableField delay{109, 2};
};

/// Reads or, if `Byte` is not const, writes the fields of a header that it does not own.
template <class Byte>
class BasicHeader {
 public:
  BasicHeader(Byte* bytes, ByteOrder order) : bytes_(bytes), order_(order) {}

  template <class Value>
  [[nodiscard]] Value get(Field<Value> field) const {
    return decode<Value>(bytes_ + field.byte - 1, order_);
  }
  [[nodiscard]] std::int32_t get(MovableField field) const {
    if (field.byte == 0) return 0;
    return field.size == 2 ? get(Field<std::int16_t>{field.byte})
                           : get(Field<std::int32_t>{field.byte});
  }

  template <class Value, class Number>
  void set(Field<Value> field, Number value) const {
    encode(static_cast<Value>(value), bytes_ + field.byte - 1, order_);
  }
  void set(MovableField field, std::int64_t value) const {
    if (field.size == 2) return set(Field<std::int16_t>{field.byte}, value);
    set(Field<std::int32_t>{field.byte}, value);
  }

 private:
  Byte* bytes_;
  ByteOrder order_;
};

using Header = BasicHeader<const std::byte>;
using NewHeader = BasicHeader<std::byte>;

/// A positive scalar multiplies, a negative one divides, and 0 stands for 1.
inline double scaled(double value, int scalar) {
  if (scalar == 0) return value;
  return scalar > 0 ? value * scalar : value / -static_cast<double>(scalar);
}

}  // namespace lilliput::io::segy
