// For the "did you mean" of an unknown key.
#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <string_view>
#include <utility>
#include <vector>

namespace lilliput::io {

/// The least number of characters to insert, delete or replace.
inline std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char from : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t n = 1; n < row.size(); ++n) {
      const std::size_t replaced = diagonal + (from == b[n - 1] ? 0 : 1);
      diagonal = std::exchange(row[n], std::min({replaced, row[n] + 1, row[n - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace lilliput::io
