#include "io/seismic/checkpoint_folder.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <map>
#include <set>
#include <thread>

#include "core/error.hpp"
#include "core/log.hpp"
#include "io/files/staged_file.hpp"
#include "platforms/math.hpp"

namespace lilliput::io {
namespace {

namespace fs = std::filesystem;

constexpr int checkpoint_format_version = 1;
constexpr const char* label_name = "job.h5";
constexpr const char* piece_prefix = "shot";

/// Waits a little, as the ranks of a job that was just killed may linger. A file system that has
/// no locks lets every job in.
bool lock(int descriptor) {
  for (int attempt = 0; attempt < 100; ++attempt) {
    if (::flock(descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  return false;
}

/// The first is the one that names it.
std::vector<Share> shares_of(const hdf5::Reader& piece) {
  const hdf5::Shape shape = piece.shape("/shares");
  if (shape.size() != 2 || shape[1] != 3 || shape[0] == 0 ||
      shape[0] > fs::file_size(piece.path()) / sizeof(Share)) {
    throw InputError{piece.path().string(), "its list of shots is damaged", "remove this file"};
  }
  std::vector<Share> shares;
  const auto numbers = piece.read<std::int64_t>("/shares");
  for (std::size_t n = 0; n < numbers.size(); n += 3)
    shares.push_back({numbers[n], numbers[n + 1], numbers[n + 2]});
  return shares;
}

struct Found {
  Piece piece;
  std::vector<Share> shares;
};

/// Two pieces overlap only if the larger took the smaller in.
void drop_merged(std::vector<Found>& found) {
  std::sort(found.begin(), found.end(),
            [](const Found& a, const Found& b) { return a.shares.size() > b.shares.size(); });
  std::set<std::pair<std::int64_t, std::int64_t>> seen;
  std::vector<Found> kept;
  for (Found& each : found) {
    const auto is_seen = [&](const Share& share) {
      return seen.count({share.shot, share.part}) > 0;
    };
    if (std::any_of(each.shares.begin(), each.shares.end(), is_seen)) continue;
    for (const Share& share : each.shares) seen.insert({share.shot, share.part});
    kept.push_back(std::move(each));
  }
  found = std::move(kept);
}

/// A shot that lacks a share must be run again, so none of it may stay. Gives the others.
std::vector<std::int64_t> drop_unfinished(std::vector<Found>& found) {
  std::map<std::int64_t, std::int64_t> parts_held;
  for (std::size_t before = 0; std::exchange(before, found.size()) != found.size();) {
    parts_held.clear();
    for (const Found& each : found) {
      for (const Share& share : each.shares) ++parts_held[share.shot];
    }
    const auto is_unfinished = [&](const Found& each) {
      return std::any_of(each.shares.begin(), each.shares.end(),
                         [&](const Share& share) { return parts_held[share.shot] != share.parts; });
    };
    found.erase(std::remove_if(found.begin(), found.end(), is_unfinished), found.end());
  }
  std::vector<std::int64_t> shots;
  for (const Found& each : found) {
    for (const Share& share : each.shares) {
      if (share.part == 0) shots.push_back(share.shot);
    }
  }
  return shots;
}

}  // namespace

CheckpointFolder::CheckpointFolder(const fs::path& output, std::uint32_t fingerprint)
    : path_(behind_links(output) += ".checkpoint"),
      label_{checkpoint_format_version, fingerprint} {}

fs::path CheckpointFolder::path_of(const Piece& piece) const {
  return path_ / fmt::format("{}{}-{}-{}.h5", piece_prefix, piece.is_sum ? "s" : "",
                             piece.share.shot, piece.share.part);
}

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

void CheckpointFolder::write(const Piece& piece, const std::vector<Share>& shares, bool flushed,
                             const std::function<void(hdf5::Writer&)>& fill) const {
  std::vector<std::int64_t> numbers;
  for (const Share& share : shares)
    numbers.insert(numbers.end(), {share.shot, share.part, share.parts});
  const auto fill_piece = [&](hdf5::Writer& file) {
    file.set("/", "flushed", flushed ? 1 : 0);
    file.write("/shares", {shares.size(), 3}, numbers.data());
    fill(file);
  };
  try {
    hdf5::write_checkpoint(path_of(piece), label_, fill_piece, flushed);
  } catch (const InputError& error) {  // the job is under way, so its input is not at fault
    throw RunError{error.place(), error.cause(), "check the disk, its free space and your quota"};
  }
}

std::vector<Share> CheckpointFolder::shares_in(const Piece& piece) const {
  return piece.is_sum ? shares_of(hdf5::Reader(path_of(piece))) : std::vector{piece.share};
}

CheckpointFolder::Contents CheckpointFolder::recover(
    std::size_t shots,
    const std::function<bool(const hdf5::Reader&, std::size_t shot)>& is_intact) const {
  const auto is_possible = [&](const Share& share) {
    return static_cast<std::size_t>(share.shot) < shots && share.part >= 0 &&
           share.part < share.parts;
  };
  const std::vector<fs::path> files = files_named(piece_prefix);
  std::vector<Found> found;
  for (const fs::path& path : files) {
    if (path.extension() != ".h5") continue;  // it was being written when its job was killed
    OpenFile::for_reading(path);              // one that we may not read is not a damaged one
    try {
      hdf5::check_checkpoint(path, label_);
      const hdf5::Reader file(path);
      std::vector<Share> shares = shares_of(file);
      const Piece piece{shares.front(), shares.size() > 1};
      if (path != path_of(piece) || !std::all_of(shares.begin(), shares.end(), is_possible) ||
          (file.integer("/", "flushed") != 1 && !is_intact(file, piece.share.shot))) {
        throw InputError{path.string(), "it is damaged", "remove this file"};
      }
      found.push_back({piece, std::move(shares)});
    } catch (const InputError& error) {
      log_warning(
          fmt::format("the shots of {} will be run again: {}", path.string(), error.cause()));
    }
  }
  drop_merged(found);
  Contents contents{{}, drop_unfinished(found)};
  std::set<fs::path> needed;
  for (const Found& each : found) needed.insert(path_of(contents.pieces.emplace_back(each.piece)));
  for (const fs::path& path : files) {
    if (needed.count(path) == 0) fs::remove(path);
  }
  return contents;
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

std::uint32_t checksum(const float* values, std::size_t count) {
  std::uint32_t sum = 0;
  for (std::size_t n = 0; n < count; ++n) sum += bit_cast<std::uint32_t>(values[n]);
  return sum;
}

}  // namespace lilliput::io
