#pragma once

#include <filesystem>
#include <string_view>

namespace lilliput::io {

/// Renaming onto a link would cut it, and leave the file that it points to as it was.
std::filesystem::path behind_links(std::filesystem::path path);

/// An output that appears whole or not at all. Write to `path()`, beside the target, then
/// `commit()`.
class StagedFile {
 public:
  /// Throws InputError if the target could not be written, so make it before the long work. One
  /// that is not `flushed` is for many small files: it is neither tried first nor put on the disk.
  explicit StagedFile(const std::filesystem::path& target, bool flushed = true);
  /// Removes what was not committed.
  ~StagedFile();
  StagedFile(const StagedFile&) = delete;
  StagedFile& operator=(const StagedFile&) = delete;

  const std::filesystem::path& path() const { return staging_; }

  /// Puts the closed file on the disk and in the target's place. Throws RunError.
  void commit();

 private:
  std::filesystem::path target_, staging_;
  bool flushed_;
  bool pending_ = false;
};

/// Throws InputError unless a StagedFile could be made for `target`. Leaves nothing behind.
void require_writable(const std::filesystem::path& target);

/// Replaces the file, whole or not at all.
void write_file(const std::filesystem::path& target, std::string_view contents);

/// Removes what jobs that were killed had staged for this output: NAME.PROCESS.part.
void remove_leftovers(const std::filesystem::path& output);

}  // namespace lilliput::io
