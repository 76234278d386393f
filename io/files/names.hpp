// Names of files and keys, as users type them.
#pragma once

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <initializer_list>
#include <numeric>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace lilliput::io {

inline std::string lower_case(std::string_view name) {
  std::string text(name);
  for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return text;
}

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

/// `extensions` are in lower case, with their dots; the path's may be in any case.
inline bool has_extension(const std::filesystem::path& path,
                          std::initializer_list<std::string_view> extensions) {
  const std::string own = lower_case(path.extension().string());
  return std::find(extensions.begin(), extensions.end(), own) != extensions.end();
}

}  // namespace lilliput::io
