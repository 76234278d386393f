// Reading and writing at any offset of a large file.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>

namespace lilliput::io {

/// Owns a file descriptor. Several threads may read and write at once.
class OpenFile {
 public:
  /// Throws InputError unless `path` is a plain file that can be read.
  static OpenFile for_reading(const std::filesystem::path& path);
  /// Creates or empties the file.
  static OpenFile for_writing(const std::filesystem::path& path);
  /// Keeps what the file holds.
  static OpenFile for_updating(const std::filesystem::path& path);

  /// `name` is what messages call the file.
  OpenFile(int descriptor, std::string name) : descriptor_(descriptor), name_(std::move(name)) {}
  OpenFile(OpenFile&& other) noexcept;
  OpenFile& operator=(OpenFile&& other) noexcept;
  ~OpenFile();

  [[nodiscard]] std::uint64_t size() const;
  /// Both move all of the bytes, or throw RunError.
  void read(std::uint64_t offset, std::byte* data, std::size_t size) const;
  void write(std::uint64_t offset, const std::byte* data, std::size_t size) const;
  /// Returns when what was written is on the disk.
  void sync() const;

 private:
  int descriptor_;
  std::string name_;
};

}  // namespace lilliput::io
