#include "io/seismic/volume.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <numeric>

#include "core/error.hpp"
#include "core/large_vector.hpp"
#include "core/log.hpp"
#include "io/segy/reader.hpp"
#include "platforms/machine.hpp"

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

/// Whether a sample of the values makes sense in this byte order.
bool reads_well(const std::vector<float>& bytes, ByteOrder order) {
  for (std::size_t n = 0; n < bytes.size(); n += bytes.size() / 4093 + 1) {
    if (!segy::is_ordinary(decode<float>(&bytes[n], order))) return false;
  }
  return true;
}

std::vector<float> read_raw(const fs::path& path, const Shape& shape) {
  const OpenFile file = OpenFile::for_reading(path);
  const auto bytes = static_cast<double>(file.size());
  if (bytes != cells_of(shape) * sizeof(float)) {
    refuse_shape(path, fmt::format("{} bytes, or {} raw float32 values", bytes, bytes / 4), shape);
  }
  require_memory(path.string(), cells_of(shape));
  std::vector<float> values = large_vector<float>(file.size() / sizeof(float));
  file.read(0, reinterpret_cast<std::byte*>(values.data()), file.size());
  if (reads_well(values, ByteOrder::big) && !reads_well(values, ByteOrder::little)) {
    throw InputError{path.string(), "the values make sense only as big-endian floats",
                     "swap their bytes: raw files must be little-endian"};
  }
  decode(values.data(), values.data(), values.size(), ByteOrder::little);
  return values;
}

std::vector<float> read_segy(const fs::path& path, const Shape& shape) {
  segy::Reader reader(segy::read_layout(path));
  const segy::Layout& layout = reader.layout();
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
  require_memory(path.string(), cells_of(shape));
  std::vector<float> values = large_vector<float>(layout.traces * layout.samples);
  reader.for_each(
      [&](const segy::Trace& trace) { trace.decode(&values[trace.index() * layout.samples]); });
  return values;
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

void require_memory(const std::string& place, double floats) {
  const double bytes = std::min(floats * sizeof(float), 9e18);
  if (bytes <= static_cast<double>(free_host_memory())) return;
  throw InputError{
      place,
      fmt::format("this needs {} of memory, but {} is free",
                  format_bytes(static_cast<std::int64_t>(bytes)), format_bytes(free_host_memory())),
      "make it smaller, or ask for more memory"};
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

std::vector<float> VolumeFile::read(const Shape& shape) const {
  if (is_segy()) return read_segy(path_, shape);
  if (!is_hdf5()) return read_raw(path_, shape);
  const hdf5::Reader file(path_);
  if (const Shape own = file.shape(dataset_); own != shape) {
    refuse_shape(path_, fmt::format("{} as [{}]", dataset_, fmt::join(own, ", ")), shape);
  }
  require_memory(path_.string(), cells_of(shape));
  return file.read(dataset_);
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
