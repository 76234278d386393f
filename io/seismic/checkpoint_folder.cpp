#include "io/seismic/checkpoint_folder.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <thread>

#include "core/error.hpp"
#include "io/files/staged_file.hpp"

namespace lilliput::io {
namespace {

namespace fs = std::filesystem;

constexpr int checkpoint_format_version = 1;
constexpr const char* label_name = "job.h5";
constexpr const char* piece_prefix = "shots-";

/// Waits a little, as the ranks of a job that was just killed may linger. A file system that has
/// no locks lets every job in.
bool lock(int descriptor) {
  for (int attempt = 0; attempt < 100; ++attempt) {
    if (::flock(descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  return false;
}

CheckpointFolder::Shots shots_in(const fs::path& piece, std::size_t shots) {
  const hdf5::Reader file(piece);
  if (const hdf5::Shape shape = file.shape("/shots"); shape.size() == 1 && shape[0] <= shots) {
    auto list = file.read<std::int64_t>("/shots");
    const auto exists = [&](std::int64_t shot) { return static_cast<std::size_t>(shot) < shots; };
    if (std::all_of(list.begin(), list.end(), exists)) return list;
  }
  throw InputError{piece.string(), "this lists shots that the job does not have",
                   "remove this file, and its shots will be run again"};
}

}  // namespace

CheckpointFolder::CheckpointFolder(const fs::path& output, std::uint32_t fingerprint)
    : path_(behind_links(output) += ".checkpoint"),
      label_{checkpoint_format_version, fingerprint} {}

void CheckpointFolder::claim() {
  std::error_code failed;
  fs::create_directory(path_, failed);
  const int descriptor = ::open(path_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0) {
    throw InputError{path_.string(), "cannot make the checkpoint's folder: " + failed.message(),
                     "free this name, or write the output elsewhere"};
  }
  lock_.emplace(descriptor, path_.string());
  if (!lock(descriptor)) {
    throw InputError{path_.string(), "a job that writes the same output is still running",
                     "wait for it, or give this one another output"};
  }
}

bool CheckpointFolder::has_begun() const {
  if (!fs::exists(path_ / label_name)) return false;
  hdf5::check_checkpoint(path_ / label_name, label_);
  return true;
}

void CheckpointFolder::begin(const std::function<void()>& prepare) const {
  clear();
  prepare();
  hdf5::write_checkpoint(path_ / label_name, label_, [](hdf5::Writer& /*empty*/) {});
}

CheckpointFolder::Shots CheckpointFolder::read(
    std::size_t shots, const std::function<void(const hdf5::Reader&)>& restore) {
  std::vector<std::pair<Shots, fs::path>> pieces;
  for (const fs::path& file : files_named(piece_prefix)) {
    if (file.extension() != ".h5") {
      fs::remove(file);  // was being written when its job was killed
      continue;
    }
    hdf5::check_checkpoint(file, label_);
    pieces.emplace_back(shots_in(file, shots), file);
  }
  // Two pieces overlap only if the larger took the smaller in.
  std::sort(pieces.begin(), pieces.end(),
            [](const auto& a, const auto& b) { return a.first.size() > b.first.size(); });
  Shots all;
  std::vector<bool> seen(shots);
  for (const auto& [list, file] : pieces) {
    if (std::any_of(list.begin(), list.end(), [&](std::int64_t shot) { return seen[shot]; })) {
      fs::remove(file);
      continue;
    }
    restore(hdf5::Reader(file));
    for (const std::int64_t shot : list) seen[shot] = true;
    all.insert(all.end(), list.begin(), list.end());
    pieces_read_.push_back(file);
  }
  return all;
}

void CheckpointFolder::write(std::int64_t name, const Shots& shots,
                             const std::function<void(hdf5::Writer&)>& save) const {
  hdf5::write_checkpoint(path_ / fmt::format("{}{}.h5", piece_prefix, name), label_,
                         [&](hdf5::Writer& file) {
                           file.write("/shots", shots);
                           save(file);
                         });
}

void CheckpointFolder::remove_pieces_read() {
  for (const fs::path& piece : pieces_read_) fs::remove(piece);
  pieces_read_.clear();
}

std::vector<fs::path> CheckpointFolder::files_named(const char* prefix) const {
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::directory_iterator(path_)) {
    if (entry.path().filename().string().rfind(prefix, 0) == 0) files.push_back(entry.path());
  }
  return files;
}

void CheckpointFolder::clear() const {
  for (const char* prefix : {label_name, piece_prefix}) {
    for (const fs::path& file : files_named(prefix)) fs::remove(file);
  }
  fs::remove(gathers());
}

void CheckpointFolder::remove() const {
  clear();
  std::error_code not_empty;
  fs::remove(path_, not_empty);
}

}  // namespace lilliput::io
