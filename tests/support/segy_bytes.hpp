// Builds SEG-Y byte by byte from the standard's tables, sharing no code with the reader.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <string>
#include <vector>

namespace lilliput::test {

struct Bytes {
  std::string text;
  bool big_endian = true;

  /// `byte` counts from 1. The text grows as needed.
  Bytes& put(std::size_t byte, std::size_t size, std::int64_t value) {
    text.resize(std::max(text.size(), byte - 1 + size));
    for (std::size_t n = 0; n < size; ++n) {
      const std::size_t shift = 8 * (big_endian ? size - 1 - n : n);
      text[byte - 1 + n] = static_cast<char>(static_cast<std::uint64_t>(value) >> shift);
    }
    return *this;
  }
  Bytes& append(std::size_t size, std::int64_t value) { return put(text.size() + 1, size, value); }

  [[nodiscard]] std::int64_t get(std::size_t byte, std::size_t size) const {
    std::int64_t value = 0;
    for (std::size_t n = 0; n < size; ++n) {
      const int part =
          static_cast<unsigned char>(text.at(byte - 1 + (big_endian ? n : size - 1 - n)));
      value = value * 256 + (n == 0 && part >= 128 ? part - 256 : part);
    }
    return value;
  }
};

template <class Integer, class Real>
Integer bits_of(Real value) {
  Integer bits = 0;
  std::memcpy(&bits, &value, sizeof bits);
  return bits;
}

/// Revision 1, with 2 ms samples.
inline Bytes file_header(int samples, int format = 5, bool big_endian = true) {
  Bytes header{std::string(3200, ' ') + std::string(400, '\0'), big_endian};
  return header.put(3217, 2, 2000).put(3221, 2, samples).put(3225, 2, format).put(3501, 1, 1);
}

/// A header that gives the sample count and a 2 ms interval, then IEEE samples.
inline Bytes trace_of(const std::vector<float>& samples, bool big_endian = true) {
  Bytes trace{std::string(240, '\0'), big_endian};
  trace.put(115, 2, static_cast<std::int64_t>(samples.size())).put(117, 2, 2000);
  for (const float sample : samples) trace.append(4, bits_of<std::int32_t>(sample));
  return trace;
}

}  // namespace lilliput::test
