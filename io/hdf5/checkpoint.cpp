#include "io/hdf5/checkpoint.hpp"

#include "core/error.hpp"
#include "core/runtime.hpp"
#include "io/files/staged_file.hpp"

namespace lilliput::io::hdf5 {

void write_checkpoint(const std::filesystem::path& path, const CheckpointLabel& label,
                      const std::function<void(Writer&)>& fill, bool flushed) {
  StagedFile staged(path, flushed);
  Writer file(staged.path());
  file.set("/", "format_version", label.format_version);
  file.set("/", "fingerprint", label.fingerprint);
  file.set("/", "program", "lilliput " + lilliput_version());
  fill(file);
  file.close();
  staged.commit();
}

void check_checkpoint(const std::filesystem::path& path, const CheckpointLabel& label) {
  const Reader file(path);
  if (file.integer("/", "format_version") != label.format_version) {
    throw InputError{path.string(), "this checkpoint is in a format that this version cannot read",
                     "resume with the version that wrote it, or start again without --resume"};
  }
  if (file.integer("/", "fingerprint") != label.fingerprint) {
    throw InputError{path.string(), "the job or its inputs have changed since this checkpoint",
                     "put them back as they were, or start again without --resume"};
  }
}

}  // namespace lilliput::io::hdf5
