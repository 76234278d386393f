#include "io/seismic/volume.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <numeric>

#include "core/error.hpp"
#include "core/large_vector.hpp"
#include "core/memory.hpp"
#include "io/segy/reader.hpp"

namespace lilliput::io {
namespace {

namespace fs = std::filesystem;

/// As a double, which cannot overflow.
double cells_of(const Shape& shape) {
  return std::accumulate(shape.begin(), shape.end(), 1.0, std::multiplies<>());
}

[[noreturn]] void refuse_shape(const fs::path& path, const std::string& held, const Shape& shape) {
  throw InputError{
      path.string(),
      fmt::format("the file holds {}, which does not fit the shape [{}]", held,
                  fmt::join(shape, ", ")),
      "correct the shape or the file: arrays are (nx, nz) or (nx, ny, nz), with z fastest"};
}

/// Gives `count` whole rows along z, from the row `first` on.
using Rows = std::function<void(std::uint64_t first, std::uint64_t count, float* values)>;

rtm::Volume volume_of(Rows rows, const rtm::Grid& grid) {
  return [rows = std::move(rows), grid](const CellBox& box, float* values) {
    const int nz = grid.shape[rtm::z_axis];
    const int depth = box.size(rtm::z_axis);
    const bool has_whole_planes = box.size(rtm::y_axis) == grid.shape[rtm::y_axis];
    const int planes =
        has_whole_planes ? rtm::planes_per_slab(Index{nz} * box.size(rtm::y_axis)) : 1;
    std::vector<float> whole;
    for (int x = box.low[rtm::x_axis]; x < box.high[rtm::x_axis]; x += planes) {
      const Index count =
          Index{std::min(planes, box.high[rtm::x_axis] - x)} * box.size(rtm::y_axis);
      if (depth < nz) whole.resize(count * nz);
      rows(grid.index(x, box.low[rtm::y_axis], 0) / nz, count, depth < nz ? whole.data() : values);
      for (Index row = 0; row < count && depth < nz; ++row)
        std::copy_n(&whole[row * nz + box.low[rtm::z_axis]], depth, values + row * depth);
      values += count * depth;
    }
  };
}

/// Whether a sample of the values makes sense in this byte order.
bool reads_well(const OpenFile& file, ByteOrder order) {
  const std::uint64_t count = file.size() / sizeof(float);
  for (std::uint64_t n = 0; n < count; n += count / 1021 + 1) {
    std::array<std::byte, sizeof(float)> bytes{};
    file.read(n * bytes.size(), bytes.data(), bytes.size());
    if (!segy::is_ordinary(decode<float>(bytes.data(), order))) return false;
  }
  return true;
}

Rows open_raw(const fs::path& path, const Shape& shape) {
  const auto file = std::make_shared<OpenFile>(OpenFile::for_reading(path));
  const auto bytes = static_cast<double>(file->size());
  if (bytes != cells_of(shape) * sizeof(float)) {
    refuse_shape(path, fmt::format("{} bytes, or {} raw float32 values", bytes, bytes / 4), shape);
  }
  if (reads_well(*file, ByteOrder::big) && !reads_well(*file, ByteOrder::little)) {
    throw InputError{path.string(), "the values make sense only as big-endian floats",
                     "swap their bytes: raw files must be little-endian"};
  }
  return [file, nz = shape.back()](std::uint64_t first, std::uint64_t count, float* values) {
    file->read(first * nz * sizeof(float), reinterpret_cast<std::byte*>(values),
               count * nz * sizeof(float));
    decode(values, values, count * nz, ByteOrder::little);
  };
}

Rows open_segy(const fs::path& path, const Shape& shape) {
  const auto reader = std::make_shared<segy::Reader>(segy::read_layout(path));
  const segy::Layout& layout = reader->layout();
  if (layout.samples != shape.back() ||
      cells_of({layout.traces, layout.samples}) != cells_of(shape)) {
    refuse_shape(path, fmt::format("{} traces of {} samples", layout.traces, layout.samples),
                 shape);
  }
  if (const std::size_t line = shape.size() == 3 ? traces_per_line(path) : 0;
      line > 0 && line != shape[1]) {
    refuse_shape(
        path,
        fmt::format("{} lines of {} traces, by bytes 189 and 193", layout.traces / line, line),
        shape);
  }
  return [reader, nz = shape.back()](std::uint64_t first, std::uint64_t count, float* values) {
    reader->for_each(first, count, [&](const segy::Trace& trace) {
      trace.decode(values + (trace.index() - first) * nz);
    });
  };
}

rtm::Volume guarded(rtm::Volume volume, const fs::path& path) {
  return [volume = std::move(volume), path, written = fs::last_write_time(path)](const CellBox& box,
                                                                                 float* values) {
    volume(box, values);
    std::error_code gone;
    if (fs::last_write_time(path, gone) == written || gone) return;
    throw RunError{path.string(), "this file was changed while the job was reading it",
                   "put it back as it was and add --resume, or start again"};
  };
}

}  // namespace

Shape shape_of(const rtm::Grid& grid) {
  Shape shape(grid.shape.begin(), grid.shape.end());
  if (grid.dimensions == 2) shape.erase(shape.begin() + rtm::y_axis);
  return shape;
}

std::vector<double> spacing_of(const rtm::Grid& grid) {
  if (grid.dimensions == 2) return {grid.spacing[rtm::x_axis], grid.spacing[rtm::z_axis]};
  return {grid.spacing.begin(), grid.spacing.end()};
}

hdf5::Block block_of(const CellBox& box, const rtm::Grid& grid) {
  hdf5::Block block;
  for (int axis = 0; axis < 3; ++axis) {
    if (!grid.has_axis(axis)) continue;
    block.first.push_back(box.low[axis]);
    block.count.push_back(box.size(axis));
  }
  return block;
}

VolumeFile::VolumeFile(const fs::path& name) : path_(name) {
  const std::string text = name.string();
  for (std::size_t colon = text.find(':'); colon != std::string::npos;
       colon = text.find(':', colon + 1)) {
    const fs::path file = text.substr(0, colon);
    if (hdf5::has_hdf5_name(file) || fs::is_regular_file(file)) {
      path_ = file;
      dataset_ = text.substr(colon + 1);
      break;
    }
  }
  if (!dataset_.empty() || hdf5::has_hdf5_name(path_)) {
    kind_ = Kind::hdf5;
  } else if (segy::has_segy_name(path_)) {
    kind_ = Kind::segy;
  }
}

bool VolumeFile::is_in_feet() const { return is_segy() && segy::read_layout(path_).in_feet; }

Shape VolumeFile::shape() const {
  if (is_hdf5()) return hdf5::Reader(path_).shape(dataset_);
  if (!is_segy()) return {};
  const segy::Layout layout = segy::read_layout(path_);
  return {layout.traces, layout.samples};
}

std::shared_ptr<hdf5::Reader> VolumeFile::open_hdf5(const Shape& shape) const {
  auto file = std::make_shared<hdf5::Reader>(path_);
  if (const Shape own = file->shape(dataset_); own != shape) {
    refuse_shape(path_, fmt::format("{} as [{}]", dataset_, fmt::join(own, ", ")), shape);
  }
  return file;
}

rtm::Volume VolumeFile::open(const rtm::Grid& grid) const {
  const Shape shape = shape_of(grid);
  if (!is_hdf5())
    return guarded(volume_of((is_segy() ? open_segy : open_raw)(path_, shape), grid), path_);
  return guarded(
      [file = open_hdf5(shape), dataset = dataset_, grid](const CellBox& box, float* values) {
        file->read(dataset, block_of(box, grid), values);
      },
      path_);
}

std::vector<float> VolumeFile::read(const Shape& shape) const {
  if (is_hdf5()) {
    const auto file = open_hdf5(shape);
    require_host_floats(path_.string(), cells_of(shape));
    return file->read(dataset_);
  }
  const Rows rows = (is_segy() ? open_segy : open_raw)(path_, shape);
  require_host_floats(path_.string(), cells_of(shape));
  std::vector<float> values = large_vector<float>(static_cast<std::size_t>(cells_of(shape)));
  rows(0, values.size() / shape.back(), values.data());
  return values;
}

std::size_t traces_per_line(const fs::path& path) {
  segy::Reader reader(segy::read_layout(path));
  const std::uint64_t traces = reader.layout().traces;
  if (reader.layout().seismic_unix || traces < 4) return 0;
  const auto lines_of = [&](std::uint64_t index) {
    std::array<int, 2> lines{};
    reader.for_each_header(index, 1, [&](const segy::Trace& trace) {
      lines = {trace.header().get(segy::trace_field::in_line),
               trace.header().get(segy::trace_field::cross_line)};
    });
    return lines;
  };
  const auto first = lines_of(0);
  const auto second = lines_of(1);
  if ((first[0] == second[0]) == (first[1] == second[1])) return 0;
  const int slow = first[0] == second[0] ? 0 : 1;
  if (lines_of(traces - 1)[slow] == first[slow]) return 0;
  std::size_t length = 2;
  while (lines_of(length)[slow] == first[slow]) ++length;
  return traces % length == 0 ? length : 0;
}

}  // namespace lilliput::io
