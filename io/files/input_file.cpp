#include "io/files/input_file.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <cstring>
#include <sstream>

#include "core/error.hpp"

namespace lilliput::io {

namespace fs = std::filesystem;

std::ifstream open_input(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  int code = file ? 0 : errno;
  if (file && fs::is_directory(path)) code = EISDIR;
  if (code != 0) {
    throw InputError(path.string(), fmt::format("cannot read this file: {}", std::strerror(code)),
                     "check its name and its permissions");
  }
  return file;
}

std::string read_file(const fs::path& path) {
  std::ostringstream bytes;
  bytes << open_input(path).rdbuf();
  return bytes.str();
}

bool same_file(const fs::path& a, const fs::path& b) {
  std::error_code error;
  if (fs::exists(a, error) || fs::exists(b, error)) return fs::equivalent(a, b, error);
  const fs::path full_a = fs::weakly_canonical(fs::absolute(a, error), error);
  return !error && full_a == fs::weakly_canonical(fs::absolute(b, error), error);
}

}  // namespace lilliput::io
