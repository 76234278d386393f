#include "io/amber/checkpoint.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>

#include "core/error.hpp"
#include "io/amber/output_checks.hpp"
#include "io/files/open_file.hpp"
#include "io/files/staged_file.hpp"
#include "io/hdf5/checkpoint.hpp"
#include "platforms/byte_order.hpp"

namespace lilliput::io::amber {
namespace {

namespace fs = std::filesystem;

constexpr int format_version = 1;
constexpr std::string_view engine_prefix = "/engine_";
constexpr const char* start_again = "start again with -O and without --resume";

std::int64_t size_of(const std::string& file) {
  return fs::exists(file) ? static_cast<std::int64_t>(fs::file_size(file)) : 0;
}

std::streamsize head_size(std::int64_t size) { return std::min<std::int64_t>(size, 8); }

std::vector<double> flattened(const md::State& state) {
  std::vector<double> numbers{state.time};
  for (const auto& points :
       {{state.box.lengths, state.box.angles}, state.positions, state.velocities}) {
    for (const md::Point& point : points) numbers.insert(numbers.end(), point.begin(), point.end());
  }
  return numbers;
}

md::State state_of(const std::vector<double>& numbers, std::size_t atoms) {
  const auto point = [&](std::size_t i) {
    return md::Point{numbers.at(3 * i + 1), numbers.at(3 * i + 2), numbers.at(3 * i + 3)};
  };
  md::State state{{}, {}, {point(0), point(1)}, numbers.at(0)};
  for (std::size_t i = 0; i + 2 < numbers.size() / 3; ++i) {
    (i < atoms ? state.positions : state.velocities).push_back(point(i + 2));
  }
  return state;
}

/// Calls `visit(name, array)` for each array of a checkpoint.
template <class AnyCheckpoint, class Visit>
void for_each_array(AnyCheckpoint& checkpoint, Visit visit) {
  visit("/file_sizes", checkpoint.files.sizes);
  visit("/file_heads", checkpoint.files.heads);
  visit("/barostat", checkpoint.dynamics.barostat);
  visit("/averages", checkpoint.averages);
  visit("/running_averages", checkpoint.running_averages);
  visit("/replica_targets", checkpoint.ladder.targets);
  visit("/replica_trades", checkpoint.ladder.trades);
}

}  // namespace

FileMarks mark_files(const std::vector<std::string>& files) {
  FileMarks marks;
  for (const std::string& file : files) {
    const std::int64_t size = marks.sizes.emplace_back(size_of(file));
    std::int64_t& head = marks.heads.emplace_back(0);
    if (size == 0) continue;
    OpenFile::for_updating(file).sync();
    std::array<char, sizeof head> bytes{};
    std::ifstream(file, std::ios::binary).read(bytes.data(), head_size(size));
    head = decode<std::int64_t>(bytes.data(), ByteOrder::little);
  }
  return marks;
}

void check_files(const std::vector<std::string>& files, const FileMarks& marks) {
  if (files.size() != marks.sizes.size() || files.size() != marks.heads.size()) {
    throw InputError{files.front(), "the run that was stopped had other outputs",
                     "give the same flags as then"};
  }
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (size_of(files[i]) >= marks.sizes[i]) continue;
    throw InputError{files[i],
                     fmt::format("this file had {} bytes at the checkpoint, and now has {}",
                                 marks.sizes[i], size_of(files[i])),
                     fmt::format("put it back, or {}", start_again)};
  }
}

void cut_files_back(const std::vector<std::string>& files, const FileMarks& marks) {
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (!fs::exists(files[i])) continue;
    std::array<char, sizeof(std::int64_t)> bytes{};
    encode(marks.heads[i], bytes.data(), ByteOrder::little);
    std::fstream(files[i], std::ios::binary | std::ios::in | std::ios::out)
        .write(bytes.data(), head_size(marks.sizes[i]));
    fs::resize_file(files[i], marks.sizes[i]);
  }
}

CheckpointStore::CheckpointStore(const Job& job) : fingerprint_(job.fingerprint.value()) {
  if (!is_plain_file(job.request.mdout)) return;
  committed_ = job.request.mdout + ".checkpoint";
  staged_ = committed_ + ".next";
}

bool CheckpointStore::is_usable() const { return !committed_.empty(); }

long CheckpointStore::step_of(const std::string& file) const {
  if (!fs::exists(file)) return -1;
  hdf5::check_checkpoint(file, {format_version, fingerprint_});
  return hdf5::Reader(file).integer("/", "step").value_or(-1);
}

long CheckpointStore::committed_step() const { return step_of(committed_); }

Checkpoint CheckpointStore::read(long step) const {
  const std::string& path = committed_step() == step ? committed_ : staged_;
  if (step_of(path) != step) {
    throw InputError{committed_,
                     fmt::format("this replica has no checkpoint of step {}, as another has", step),
                     start_again};
  }
  const hdf5::Reader file(path);
  const std::vector<std::string> datasets = file.datasets();
  const auto read_array = [&](const std::string& name, auto& array) {
    using Value = typename std::decay_t<decltype(array)>::value_type;
    if (std::count(datasets.begin(), datasets.end(), name) != 0) array = file.read<Value>(name);
  };
  Checkpoint checkpoint;
  for_each_array(checkpoint, read_array);
  for (const std::string& name : datasets) {
    if (name.rfind(engine_prefix, 0) != 0) continue;
    read_array(name, checkpoint.dynamics.engine.arrays[name.substr(engine_prefix.size())]);
  }
  checkpoint.seed = file.integer("/", "seed").value_or(0);
  checkpoint.dynamics.steps_done = step;
  checkpoint.dynamics.target_temperature = file.numbers("/", "target_temperature").at(0);
  if (const auto atoms = file.integer("/", "start_atoms")) {
    checkpoint.start = state_of(file.read<double>("/start"), *atoms);
  }
  return checkpoint;
}

void CheckpointStore::stage(const Checkpoint& checkpoint) const {
  if (!is_usable()) return;
  hdf5::write_checkpoint(staged_, {format_version, fingerprint_}, [&](hdf5::Writer& file) {
    file.set("/", "step", std::int64_t{checkpoint.dynamics.steps_done});
    file.set("/", "seed", static_cast<std::int64_t>(checkpoint.seed));
    file.set("/", "target_temperature", std::vector{checkpoint.dynamics.target_temperature});
    for_each_array(checkpoint, [&](const char* name, const auto& array) {
      if (!array.empty()) file.write(name, array);
    });
    for (const auto& [name, array] : checkpoint.dynamics.engine.arrays) {
      if (!array.empty()) file.write(std::string(engine_prefix) + name, array);
    }
    if (!checkpoint.start) return;
    file.set("/", "start_atoms", static_cast<std::int64_t>(checkpoint.start->positions.size()));
    file.write("/start", flattened(*checkpoint.start));
  });
}

void CheckpointStore::commit() const {
  if (is_usable()) fs::rename(staged_, committed_);
}

void CheckpointStore::remove() const {
  if (!is_usable()) return;
  remove_leftovers(staged_);
  fs::remove(staged_);
  fs::remove(committed_);
}

}  // namespace lilliput::io::amber
