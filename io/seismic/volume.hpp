// Reads a gridded property or image from SEG-Y, HDF5 or raw floats.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "io/hdf5/file.hpp"
#include "physics/rtm/slabs.hpp"

namespace lilliput::io {

using hdf5::Shape;

/// (nx, nz) or (nx, ny, nz).
Shape shape_of(const rtm::Grid& grid);
std::vector<double> spacing_of(const rtm::Grid& grid);

/// A box of the grid's nodes, within an array of `shape_of` the grid.
hdf5::Block block_of(const CellBox& box, const rtm::Grid& grid);

class VolumeFile {
 public:
  /// "file.h5:/dataset", a SEG-Y or Seismic Unix name, or any other for raw little-endian float32.
  explicit VolumeFile(const std::filesystem::path& name);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] const std::string& dataset() const { return dataset_; }
  [[nodiscard]] bool is_segy() const { return kind_ == Kind::segy; }
  [[nodiscard]] bool is_hdf5() const { return kind_ == Kind::hdf5; }
  [[nodiscard]] bool is_in_feet() const;

  /// (traces, samples) for SEG-Y, and empty for a raw file.
  [[nodiscard]] Shape shape() const;
  /// Throws InputError unless the file holds an array of this grid. The file stays open, and
  /// reading throws RunError if it has been written to since.
  [[nodiscard]] rtm::Volume open(const rtm::Grid& grid) const;
  /// All of an array of this shape.
  [[nodiscard]] std::vector<float> read(const Shape& shape) const;

 private:
  enum class Kind : std::uint8_t { raw, segy, hdf5 };

  [[nodiscard]] std::shared_ptr<hdf5::Reader> open_hdf5(const Shape& shape) const;

  std::filesystem::path path_;
  std::string dataset_;
  Kind kind_ = Kind::raw;
};

/// How many traces at the start of a SEG-Y volume share an inline or a crossline number; 0 if the
/// headers do not divide it into lines.
std::size_t traces_per_line(const std::filesystem::path& path);

}  // namespace lilliput::io
