// What every checkpoint has in common: it appears whole or not at all, and it knows its format's
// version and its job.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>

#include "io/hdf5/file.hpp"

namespace lilliput::io::hdf5 {

struct CheckpointLabel {
  int format_version;
  std::uint32_t fingerprint;  ///< of the job's inputs
};

/// `fill` writes the state. The file that was there before stays until this one is whole and, if
/// `flushed`, on the disk.
void write_checkpoint(const std::filesystem::path& path, const CheckpointLabel& label,
                      const std::function<void(Writer&)>& fill, bool flushed = true);

/// Throws InputError if the checkpoint is of another format or another job.
void check_checkpoint(const std::filesystem::path& path, const CheckpointLabel& label);

}  // namespace lilliput::io::hdf5
