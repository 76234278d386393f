// Where a seismic job keeps the shots that it has finished.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <vector>

#include "io/files/open_file.hpp"
#include "io/hdf5/checkpoint.hpp"

namespace lilliput::io {

/// OUTPUT.checkpoint/ holds job.h5, which says whose it is, and one piece from each crew of ranks:
/// a list of shots and their sum. No crew waits for another, and any set of pieces can be resumed.
class CheckpointFolder {
 public:
  using Shots = std::vector<std::int64_t>;

  CheckpointFolder(const std::filesystem::path& output, std::uint32_t fingerprint);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  /// The output of `model`, while it is incomplete.
  [[nodiscard]] std::filesystem::path gathers() const { return path_ / "gathers.part"; }

  /// Creates the folder and keeps other jobs out of it. Throws InputError if one is using it.
  void claim();
  /// Whether a run has begun here. Throws InputError if that was another job's.
  [[nodiscard]] bool has_begun() const;
  /// Clears out what was there, calls `prepare`, and marks the folder as this job's.
  void begin(const std::function<void()>& prepare) const;

  /// Hands each piece to `restore`, and gives all their shots. Pieces that a later one took in are
  /// removed.
  Shots read(std::size_t shots, const std::function<void(const hdf5::Reader&)>& restore);
  /// Writes or replaces a piece. `name` is the first shot that its crew ran, so no other has it.
  void write(std::int64_t name, const Shots& shots,
             const std::function<void(hdf5::Writer&)>& save) const;
  /// Removes the pieces that `read` found, once one that holds them all is written.
  void remove_pieces_read();
  /// Removes the folder, unless someone has put other files in it.
  void remove() const;

 private:
  [[nodiscard]] std::vector<std::filesystem::path> files_named(const char* prefix) const;
  void clear() const;

  std::filesystem::path path_;
  hdf5::CheckpointLabel label_;
  std::optional<OpenFile> lock_;
  std::vector<std::filesystem::path> pieces_read_;
};

}  // namespace lilliput::io
