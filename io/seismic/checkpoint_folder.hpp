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

/// What one rank did of one shot.
struct Share {
  std::int64_t shot;
  std::int64_t part;  ///< from 0
  std::int64_t parts;
};

/// A file with the result of one share, or with the sum of several that is named after one of them.
struct Piece {
  Share share;
  bool is_sum;
};

/// OUTPUT.checkpoint/ holds job.h5, which says whose it is, and the pieces. A shot is finished when
/// all of its shares are in pieces, whichever ranks wrote them.
class CheckpointFolder {
 public:
  CheckpointFolder(const std::filesystem::path& output, std::uint32_t fingerprint);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::filesystem::path path_of(const Piece& piece) const;
  /// The output of `model`, while it is incomplete.
  [[nodiscard]] std::filesystem::path gathers() const { return path_ / "gathers.part"; }

  /// Creates the folder and keeps other jobs out of it. Throws InputError if one is using it.
  void claim();
  /// Whether a run has begun here. Throws InputError if that was another job's.
  [[nodiscard]] bool has_begun() const;
  /// Clears out what was there, calls `prepare`, and marks the folder as this job's.
  void begin(const std::function<void()>& prepare) const;
  /// Removes the folder, unless someone has put other files in it.
  void remove() const;

  /// A piece appears whole or not at all. One that is not `flushed` survives the job at once, but
  /// its node only when the system has written it out.
  void write(const Piece& piece, const std::vector<Share>& shares, bool flushed,
             const std::function<void(hdf5::Writer&)>& fill) const;
  [[nodiscard]] std::vector<Share> shares_in(const Piece& piece) const;

  struct Contents {
    std::vector<Piece> pieces;
    std::vector<std::int64_t> shots;
  };
  /// Finds the finished shots, and removes all pieces but those that hold each of them once.
  /// `is_intact` judges those that were not flushed.
  [[nodiscard]] Contents recover(
      std::size_t shots,
      const std::function<bool(const hdf5::Reader&, std::size_t shot)>& is_intact) const;

 private:
  [[nodiscard]] std::vector<std::filesystem::path> files_named(const char* prefix) const;
  void clear() const;

  std::filesystem::path path_;
  hdf5::CheckpointLabel label_;
  std::optional<OpenFile> lock_;
};

/// The sum of 32-bit words, which shows whether all of them have reached the disk.
std::uint32_t checksum(const float* values, std::size_t count);

}  // namespace lilliput::io
