// A checksum of a job's inputs, by which a checkpoint knows its job.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace lilliput::io {

/// CRC-32 of all that was added, in order. Numbers count as their little-endian bytes.
class Fingerprint {
 public:
  void add(std::string_view text);
  void add(double number);
  void add(const std::vector<float>& numbers);

  [[nodiscard]] std::uint32_t value() const { return crc_; }

 private:
  void add_bytes(const void* bytes, std::size_t size);

  std::uint32_t crc_ = 0;
};

}  // namespace lilliput::io
