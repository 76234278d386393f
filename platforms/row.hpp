#pragma once

#include <type_traits>

namespace lilliput {

/// Four numbers that move as one access; or four packs, one for each field of `lanes` such rows.
template <class T>
struct alignas(std::is_arithmetic_v<T> ? 4 * sizeof(T) : alignof(T)) Row {
  T x, y, z, w;
};

}  // namespace lilliput
