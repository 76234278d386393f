#include "io/files/staged_file.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <fstream>

#include "core/error.hpp"
#include "io/files/open_file.hpp"

namespace lilliput::io {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse(const fs::path& target, int code) {
  throw InputError(target.string(), fmt::format("cannot write this file: {}", std::strerror(code)),
                   "name a file that you may write, in a folder that exists");
}

[[noreturn]] void fail(const fs::path& target, int code) {
  throw RunError(target.string(), fmt::format("writing failed: {}", std::strerror(code)),
                 "free some space or quota, or write elsewhere");
}

}  // namespace

fs::path behind_links(fs::path path) {
  constexpr int most_links = 40;  // as in Linux
  std::error_code ignored;
  for (int i = 0; i < most_links && fs::is_symlink(path, ignored); ++i) {
    path = path.parent_path() / fs::read_symlink(path);
  }
  return path;
}

StagedFile::StagedFile(const fs::path& target, bool flushed)
    : target_(target), staging_(target), flushed_(flushed) {
  std::error_code ignored;
  const fs::file_status status = fs::status(target, ignored);
  if (fs::is_directory(status)) refuse(target, EISDIR);
  if (fs::exists(status) && access(target.c_str(), W_OK) != 0) refuse(target, errno);
  if (fs::is_other(status)) return;  // /dev/null or a pipe: there is nothing to replace

  staging_ = behind_links(target) += fmt::format(".{}.part", getpid());
  if (flushed && !std::ofstream(staging_)) refuse(target, errno);
  pending_ = true;
}

StagedFile::~StagedFile() {
  if (pending_) unlink(staging_.c_str());
}

void StagedFile::commit() {
  if (!pending_) return;
  if (flushed_) OpenFile::for_updating(staging_).sync();
  if (rename(staging_.c_str(), behind_links(target_).c_str()) != 0) fail(target_, errno);
  pending_ = false;
}

void require_writable(const fs::path& target) { const StagedFile trial(target); }

void write_file(const fs::path& target, std::string_view contents) {
  StagedFile staged(target);
  std::ofstream file(staged.path(), std::ios::binary);
  file << contents;
  file.close();
  if (!file) fail(target, errno);
  staged.commit();
}

void remove_leftovers(const fs::path& output) {
  const fs::path target = fs::absolute(behind_links(output));
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(target.parent_path(), ignored)) {
    const fs::path stem = entry.path().stem();
    const std::string process = stem.extension().string();
    if (entry.path().extension() == ".part" && stem.stem() == target.filename() &&
        process.size() > 1 && process.find_first_not_of("0123456789", 1) == std::string::npos) {
      fs::remove(entry.path(), ignored);
    }
  }
}

}  // namespace lilliput::io
