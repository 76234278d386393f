#include "io/files/demo_folder.hpp"

#include "core/error.hpp"
#include "io/files/staged_file.hpp"

namespace lilliput::io {

std::filesystem::path demo_folder(const std::filesystem::path& folder) {
  namespace fs = std::filesystem;
  const char* remedy = "name another folder with --output";
  std::error_code failed;
  fs::create_directories(folder, failed);
  if (failed) {
    throw InputError{folder.string(), "cannot create this folder: " + failed.message(), remedy};
  }
  const fs::path marker = folder / "DEMO.txt";
  if (!fs::is_empty(folder) && !fs::exists(marker)) {
    throw InputError{folder.string(), "this folder holds files that the demo did not make", remedy};
  }
  write_file(marker, "Each run of `lilliput demo` replaces the files here. Edit copies of them.\n");
  return folder;
}

}  // namespace lilliput::io
