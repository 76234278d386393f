#pragma once

#include <cstddef>
#include <vector>

#include "platforms/machine.hpp"

namespace lilliput {

/// Zeros on huge pages. With small ones, page faults take longer than filling a whole model does.
template <class T>
std::vector<T> large_vector(std::size_t size) {
  std::vector<T> values;
  values.reserve(size);
  prefer_huge_pages(values.data(), size * sizeof(T));
  values.resize(size);
  return values;
}

}  // namespace lilliput
