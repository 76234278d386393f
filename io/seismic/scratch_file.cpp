#include "io/seismic/scratch_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "core/error.hpp"

namespace lilliput::io {
namespace {

constexpr const char* ways_out =
    "free some space, name another folder in image.scratch, or set image.snapshots = \"recompute\"";

}  // namespace

std::uint64_t ScratchFile::free_bytes() const {
  std::error_code failed;
  const std::filesystem::space_info space = std::filesystem::space(folder_, failed);
  return failed || ::access(folder_.c_str(), W_OK) != 0 ? 0 : space.available;
}

const OpenFile& ScratchFile::file() {
  const std::lock_guard lock(opening_);
  if (file_) return *file_;
  std::string name = (folder_ / "lilliput-snapshots-XXXXXX").string();
  const int descriptor = ::mkostemp(name.data(), O_CLOEXEC);
  if (descriptor < 0) {
    throw RunError{folder_.string(),
                   "cannot create a scratch file: " + std::generic_category().message(errno),
                   ways_out};
  }
  ::unlink(name.c_str());
  ::fcntl(descriptor, F_SETFL, O_DIRECT);  // where this fails, the file works through the cache
  return file_.emplace(descriptor, "scratch file in " + folder_.string());
}

void ScratchFile::write(std::uint64_t offset, const std::byte* data, std::size_t size) {
  try {
    file().write(offset, data, size);
  } catch (const RunError& error) {
    throw RunError{error.place(), error.cause(), ways_out};
  }
}

void ScratchFile::read(std::uint64_t offset, std::byte* data, std::size_t size) {
  file().read(offset, data, size);
}

}  // namespace lilliput::io
