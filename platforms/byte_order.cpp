#include "platforms/byte_order.hpp"

#include <cstdint>

#include "platforms/pack.hpp"

namespace lilliput {

void copy_words(const void* from, void* to, std::size_t count, ByteOrder order) {
  constexpr std::size_t word = sizeof(std::uint32_t);
  if (order == native_byte_order) {
    if (count > 0) std::memmove(to, from, count * word);
    return;
  }
  const auto* source = static_cast<const unsigned char*>(from);
  auto* target = static_cast<unsigned char*>(to);
  std::size_t done = 0;
  if (order == ByteOrder::big) {
    for (; done + lanes <= count; done += lanes) {
      const isa::Ints words = isa::load_big_endian(source + done * word);
      std::memcpy(target + done * word, &words, sizeof words);
    }
  }
  for (; done < count; ++done) {
    encode(decode<std::uint32_t>(source + done * word, order), target + done * word,
           native_byte_order);
  }
}

}  // namespace lilliput
