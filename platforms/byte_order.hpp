// The one place where numbers meet bytes. Every binary format names its order and comes through
// here.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <type_traits>

namespace lilliput {

enum class ByteOrder { little, big };

inline constexpr ByteOrder native_byte_order =
    __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? ByteOrder::big : ByteOrder::little;

/// Reads an integer or an IEEE number from bytes of any alignment.
template <class T>
T decode(const void* bytes, ByteOrder order) {
  static_assert(std::is_arithmetic_v<T>);
  unsigned char native[sizeof(T)];
  std::memcpy(native, bytes, sizeof(T));
  if (order != native_byte_order) std::reverse(native, native + sizeof(T));
  T value;
  std::memcpy(&value, native, sizeof(T));
  return value;
}

template <class T>
void encode(T value, void* bytes, ByteOrder order) {
  static_assert(std::is_arithmetic_v<T>);
  std::memcpy(bytes, &value, sizeof(T));
  auto* first = static_cast<unsigned char*>(bytes);
  if (order != native_byte_order) std::reverse(first, first + sizeof(T));
}

/// Copies four-byte words between `order` and the machine's, either way, a pack at a time. The two
/// ranges are the same or disjoint.
void copy_words(const void* from, void* to, std::size_t count, ByteOrder order);

template <class T>
void decode(const void* bytes, T* values, std::size_t count, ByteOrder order) {
  if constexpr (sizeof(T) == 4) {
    copy_words(bytes, values, count, order);
  } else {
    const auto* first = static_cast<const unsigned char*>(bytes);
    for (std::size_t i = 0; i < count; ++i) values[i] = decode<T>(first + i * sizeof(T), order);
  }
}

template <class T>
void encode(const T* values, void* bytes, std::size_t count, ByteOrder order) {
  if constexpr (sizeof(T) == 4) {
    copy_words(values, bytes, count, order);
  } else {
    auto* first = static_cast<unsigned char*>(bytes);
    for (std::size_t i = 0; i < count; ++i) encode(values[i], first + i * sizeof(T), order);
  }
}

}  // namespace lilliput
