#include "io/files/input_file.hpp"

#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <cstring>

#include "core/error.hpp"

namespace lilliput::io {

namespace fs = std::filesystem;

namespace {

[[noreturn]] void refuse_unreadable(const fs::path& path, int code) {
  throw InputError(path.string(), fmt::format("cannot read this file: {}", std::strerror(code)),
                   "check its name and its permissions");
}

}  // namespace

std::ifstream open_input(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  int code = file ? 0 : errno;
  if (file && fs::is_directory(path)) code = EISDIR;
  if (code != 0) refuse_unreadable(path, code);
  return file;
}

std::string read_file(const fs::path& path, SizeLimit limit) {
  const auto check_size = [&](std::uint64_t size) {
    if (size <= limit.mebibytes << 20U) return;
    throw InputError(
        path.string(),
        fmt::format("this is over {} MiB, too large for {}", limit.mebibytes, limit.kind),
        "check that the right file is named here");
  };
  std::ifstream file = open_input(path);
  std::string bytes;
  if (fs::is_regular_file(path)) {  // a pipe tells no size
    check_size(fs::file_size(path));
    bytes.reserve(fs::file_size(path));
  }
  for (std::array<char, 1 << 16> piece; file.read(piece.data(), piece.size()).gcount() > 0;) {
    check_size(bytes.size() + file.gcount());
    bytes.append(piece.data(), file.gcount());
  }
  if (file.bad()) refuse_unreadable(path, errno);
  return bytes;
}

bool same_file(const fs::path& a, const fs::path& b) {
  std::error_code error;
  if (fs::exists(a, error) || fs::exists(b, error)) return fs::equivalent(a, b, error);
  const fs::path full_a = fs::weakly_canonical(fs::absolute(a, error), error);
  return !error && full_a == fs::weakly_canonical(fs::absolute(b, error), error);
}

}  // namespace lilliput::io
