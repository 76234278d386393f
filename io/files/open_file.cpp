#include "io/files/open_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include "core/error.hpp"

namespace lilliput::io {
namespace {

constexpr const char* check_disk = "check the disk, its free space and your quota";

std::string last_error() { return std::generic_category().message(errno); }

/// Repeats `move_from(bytes done)` until all are moved, as the system may move fewer than asked.
template <class Move>
void move_all(std::size_t size, const char* verb, const std::string& name, Move move_from) {
  for (std::size_t done = 0; done < size;) {
    const ssize_t moved = move_from(done);
    if (moved < 0 && errno == EINTR) continue;
    if (moved <= 0) {
      throw RunError{name,
                     fmt::format("cannot {}: {}", verb,
                                 moved == 0 ? "it is shorter than it was" : last_error()),
                     check_disk};
    }
    done += static_cast<std::size_t>(moved);
  }
}

OpenFile open_to_write(const std::filesystem::path& path, int flags) {
  const int descriptor = ::open(path.c_str(), O_WRONLY | O_CLOEXEC | flags, 0666);
  if (descriptor < 0) throw RunError{path.string(), "cannot write: " + last_error(), check_disk};
  return {descriptor, path.string()};
}

}  // namespace

OpenFile OpenFile::for_reading(const std::filesystem::path& path) {
  // Without O_NONBLOCK, opening a named pipe would wait for ever.
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor < 0) {
    throw InputError{path.string(), "cannot open this file: " + last_error(),
                     "check its name and permissions"};
  }
  OpenFile file(descriptor, path.string());
  if (!std::filesystem::is_regular_file(path)) {
    throw InputError{path.string(), "this is a folder, a pipe or a device", "name a plain file"};
  }
  return file;
}

OpenFile OpenFile::for_writing(const std::filesystem::path& path) {
  return open_to_write(path, O_CREAT | O_TRUNC);
}

OpenFile OpenFile::for_updating(const std::filesystem::path& path) {
  return open_to_write(path, 0);
}

OpenFile::OpenFile(OpenFile&& other) noexcept
    : descriptor_(std::exchange(other.descriptor_, -1)), name_(std::move(other.name_)) {}

OpenFile& OpenFile::operator=(OpenFile&& other) noexcept {
  std::swap(descriptor_, other.descriptor_);
  std::swap(name_, other.name_);
  return *this;
}

OpenFile::~OpenFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

std::uint64_t OpenFile::size() const {
  struct stat status {};
  if (::fstat(descriptor_, &status) != 0) {
    throw RunError{name_, "cannot find its size: " + last_error(), check_disk};
  }
  return static_cast<std::uint64_t>(status.st_size);
}

void OpenFile::read(std::uint64_t offset, std::byte* data, std::size_t size) const {
  move_all(size, "read", name_, [&](std::size_t done) {
    return ::pread(descriptor_, data + done, size - done, static_cast<off_t>(offset + done));
  });
}

void OpenFile::write(std::uint64_t offset, const std::byte* data, std::size_t size) const {
  move_all(size, "write", name_, [&](std::size_t done) {
    return ::pwrite(descriptor_, data + done, size - done, static_cast<off_t>(offset + done));
  });
}

void OpenFile::sync() const {
  if (::fdatasync(descriptor_) != 0)
    throw RunError{name_, "cannot write: " + last_error(), check_disk};
}

}  // namespace lilliput::io
