// What a file's name says about it.
#pragma once

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <initializer_list>
#include <string>
#include <string_view>

namespace lilliput::io {

inline std::string lower_case(std::string text) {
  for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return text;
}

/// `extensions` are in lower case, with their dots; the path's may be in any case.
inline bool has_extension(const std::filesystem::path& path,
                          std::initializer_list<std::string_view> extensions) {
  const std::string own = lower_case(path.extension().string());
  return std::find(extensions.begin(), extensions.end(), own) != extensions.end();
}

}  // namespace lilliput::io
