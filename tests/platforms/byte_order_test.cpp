#include "platforms/byte_order.hpp"

#include <catch2/catch.hpp>
#include <cstdint>
#include <numeric>
#include <vector>

namespace lilliput {
namespace {

using Bytes = std::vector<unsigned char>;

TEST_CASE("Numbers decode from their published bytes", "[byte order]") {
  const Bytes bytes = {0xc0, 0x49, 0x0f, 0xdb, 0, 0, 0, 0};
  CHECK(decode<float>(bytes.data(), ByteOrder::big) == -3.14159274F);
  CHECK(decode<std::uint32_t>(bytes.data(), ByteOrder::little) == 0xdb0f49c0);
  CHECK(decode<std::int16_t>(bytes.data(), ByteOrder::big) == -16311);
  CHECK(decode<std::int16_t>(&bytes[1], ByteOrder::little) == 0x0f49);

  Bytes written(8);
  encode(1.0, written.data(), ByteOrder::big);
  CHECK(written == Bytes{0x3f, 0xf0, 0, 0, 0, 0, 0, 0});
  encode(1.0, written.data(), ByteOrder::little);
  CHECK(written == Bytes{0, 0, 0, 0, 0, 0, 0xf0, 0x3f});
}

TEMPLATE_TEST_CASE("Arrays convert at any length and alignment", "[byte order]", std::uint16_t,
                   std::uint32_t, std::uint64_t) {
  const ByteOrder order = GENERATE(ByteOrder::big, ByteOrder::little);
  const std::size_t count = GENERATE(0, 1, 3, 4, 16, 37);
  constexpr std::size_t size = sizeof(TestType);
  Bytes bytes(1 + count * size);
  std::iota(bytes.begin(), bytes.end(), 0);

  std::vector<TestType> expected(count);
  for (std::size_t i = 0; i < count * size; ++i) {
    const std::size_t place = order == ByteOrder::big ? size - 1 - i % size : i % size;
    expected[i / size] |= static_cast<TestType>(TestType{bytes[1 + i]} << 8 * place);
  }
  std::vector<TestType> values(count);
  decode(bytes.data() + 1, values.data(), count, order);
  CHECK(values == expected);

  Bytes written(bytes.size());
  encode(values.data(), written.data() + 1, count, order);
  CHECK(written == bytes);

  encode(values.data(), values.data(), count, order);
  decode(values.data(), values.data(), count, order);
  CHECK(values == expected);
}

}  // namespace
}  // namespace lilliput
