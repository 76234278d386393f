#include "io/segy/samples.hpp"

#include <array>
#include <cmath>
#include <cstdint>
#include <type_traits>

namespace lilliput::io::segy {
namespace {

template <class Stored>
void decode_number(const std::byte* from, std::size_t count, ByteOrder order, float* to) {
  if constexpr (std::is_same_v<Stored, float>) {
    decode(from, to, count, order);
  } else {
    for (std::size_t n = 0; n < count; ++n) {
      to[n] = static_cast<float>(decode<Stored>(from + n * sizeof(Stored), order));
    }
  }
}

/// A sign, a power of 16 in excess 64, and a 24-bit fraction that need not be normalised.
void decode_ibm(const std::byte* from, std::size_t count, ByteOrder order, float* to) {
  static const std::array<double, 256> scale_of_top_byte = [] {
    std::array<double, 256> scales{};
    for (int top = 0; top < 256; ++top) {
      scales[top] = std::ldexp(top < 128 ? 1.0 : -1.0, 4 * (top % 128 - 64) - 24);
    }
    return scales;
  }();
  for (std::size_t n = 0; n < count; ++n) {
    const auto word = decode<std::uint32_t>(from + 4 * n, order);
    to[n] = static_cast<float>(scale_of_top_byte[word >> 24U] * (word & 0xFFFFFFU));
  }
}

template <bool is_signed>
void decode_three_bytes(const std::byte* from, std::size_t count, ByteOrder order, float* to) {
  const int top = order == ByteOrder::big ? 0 : 2;
  for (std::size_t n = 0; n < count; ++n, from += 3) {
    const auto byte = [from](int k) { return std::to_integer<int>(from[k]); };
    const int value = (byte(top) * 256 + byte(1)) * 256 + byte(2 - top);
    to[n] = static_cast<float>(is_signed && byte(top) >= 128 ? value - (1 << 24) : value);
  }
}

constexpr std::array<SampleFormat, 13> formats{{
    {1, 4, "IBM float", decode_ibm},
    {2, 4, "32-bit integer", decode_number<std::int32_t>},
    {3, 2, "16-bit integer", decode_number<std::int16_t>},
    {ieee_float_code, 4, "IEEE float", decode_number<float>},
    {6, 8, "IEEE double", decode_number<double>},
    {7, 3, "24-bit integer", decode_three_bytes<true>},
    {8, 1, "8-bit integer", decode_number<std::int8_t>},
    {9, 8, "64-bit integer", decode_number<std::int64_t>},
    {10, 4, "32-bit unsigned integer", decode_number<std::uint32_t>},
    {11, 2, "16-bit unsigned integer", decode_number<std::uint16_t>},
    {12, 8, "64-bit unsigned integer", decode_number<std::uint64_t>},
    {15, 3, "24-bit unsigned integer", decode_three_bytes<false>},
    {16, 1, "8-bit unsigned integer", decode_number<std::uint8_t>},
}};

}  // namespace

const SampleFormat* sample_format(int code) {
  for (const SampleFormat& format : formats) {
    if (format.code == code) return &format;
  }
  return nullptr;
}

}  // namespace lilliput::io::segy
