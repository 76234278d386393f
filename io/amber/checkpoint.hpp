// What --resume goes on from: MDOUT.checkpoint, an HDF5 file.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "io/amber/job.hpp"
#include "physics/md/dynamics.hpp"

namespace lilliput::io::amber {

/// How far the growing files had come. A file's first eight bytes are kept as well, because there a
/// NetCDF file counts its frames.
struct FileMarks {
  std::vector<std::int64_t> sizes;
  std::vector<std::int64_t> heads;
};

/// Puts the files on the disk, and notes where they end.
FileMarks mark_files(const std::vector<std::string>& files);
/// Throws InputError if one has lost any of what it held.
void check_files(const std::vector<std::string>& files, const FileMarks& marks);
void cut_files_back(const std::vector<std::string>& files, const FileMarks& marks);

struct Checkpoint {
  std::uint64_t seed = 0;
  std::optional<md::State> start;  ///< if the restart replaces it
  FileMarks files;

  // Empty at step 0.
  md::SavedDynamics dynamics;
  std::vector<double> averages, running_averages;
  md::Ladder ladder;  ///< of a replica exchange
};

/// A checkpoint is first staged, then committed. Replicas commit only when all have staged theirs,
/// so that whenever they are killed, each holds one of the latest step that any has committed.
class CheckpointStore {
 public:
  explicit CheckpointStore(const Job& job);

  /// There is no store beside an mdout that is not a file.
  [[nodiscard]] bool is_usable() const;
  /// -1 if nothing is committed. Throws InputError if the job has changed.
  [[nodiscard]] long committed_step() const;
  /// From the committed checkpoint or the staged one. Throws InputError if neither is of this step.
  [[nodiscard]] Checkpoint read(long step) const;

  void stage(const Checkpoint& checkpoint) const;
  void commit() const;
  void remove() const;

 private:
  [[nodiscard]] long step_of(const std::string& file) const;

  std::string committed_;
  std::string staged_;
  std::uint32_t fingerprint_;
};

}  // namespace lilliput::io::amber
