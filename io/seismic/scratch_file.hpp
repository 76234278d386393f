// The disk behind the snapshot store.
#pragma once

#include <filesystem>
#include <mutex>
#include <optional>

#include "io/files/open_file.hpp"
#include "physics/rtm/scratch.hpp"

namespace lilliput::io {

/// A file that loses its name as it is made, so that not even a killed job leaves it behind. It
/// bypasses the page cache where the file system allows: snapshots are read back only once.
class ScratchFile : public rtm::Scratch {
 public:
  explicit ScratchFile(std::filesystem::path folder) : folder_(std::move(folder)) {}

  /// 0 for a folder that may not be written.
  [[nodiscard]] std::uint64_t free_bytes() const override;
  void write(std::uint64_t offset, const std::byte* data, std::size_t size) override;
  void read(std::uint64_t offset, std::byte* data, std::size_t size) override;

 private:
  const OpenFile& file();

  std::filesystem::path folder_;
  std::mutex opening_;
  std::optional<OpenFile> file_;
};

}  // namespace lilliput::io
