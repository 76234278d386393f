#include "io/files/fingerprint.hpp"

#include <zlib.h>

#include <algorithm>
#include <array>

#include "platforms/byte_order.hpp"

namespace lilliput::io {

void Fingerprint::add_bytes(const void* bytes, std::size_t size) {
  if (size > 0) crc_ = crc32_z(crc_, static_cast<const Bytef*>(bytes), size);
}

void Fingerprint::add(std::string_view text) {
  add(static_cast<double>(text.size()));
  add_bytes(text.data(), text.size());
}

void Fingerprint::add(double number) {
  std::array<std::byte, sizeof number> bytes{};
  encode(number, bytes.data(), ByteOrder::little);
  add_bytes(bytes.data(), bytes.size());
}

void Fingerprint::add(const std::vector<float>& numbers) {
  constexpr std::size_t piece = 4096;
  std::array<float, piece> little;
  add(static_cast<double>(numbers.size()));
  for (std::size_t first = 0; first < numbers.size(); first += piece) {
    const std::size_t count = std::min(piece, numbers.size() - first);
    encode(&numbers[first], little.data(), count, ByteOrder::little);
    add_bytes(little.data(), count * sizeof(float));
  }
}

}  // namespace lilliput::io
