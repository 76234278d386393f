// Amber's conventions for NetCDF restarts and trajectories, over netcdf-c.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "physics/md/geometry.hpp"

namespace lilliput::io::amber {

/// An open NetCDF file. Faults in one that was opened throw InputError, and in one that is being
/// written RunError. netcdf-c is not thread-safe: use all such files from one thread at a time.
class NetcdfFile {
 public:
  /// A restart holds one frame in double precision, a trajectory many in single.
  enum class Kind { restart, trajectory };

  /// Which of the variables "coordinates", "velocities", "forces" and "temp0" a file has. The box
  /// goes with the coordinates.
  using Contents = std::vector<std::string>;

  /// `name` is what messages call the file at `path`.
  static NetcdfFile create(const std::string& path, std::string name, Kind kind,
                           const std::string& title, std::size_t atoms, const Contents& contents);
  static NetcdfFile open(const std::string& path, bool to_append);
  static NetcdfFile from_bytes(std::string bytes, std::string name);

  NetcdfFile(NetcdfFile&& other) noexcept;
  NetcdfFile(const NetcdfFile&) = delete;
  NetcdfFile& operator=(const NetcdfFile&) = delete;
  NetcdfFile& operator=(NetcdfFile&&) = delete;
  ~NetcdfFile();

  [[nodiscard]] bool has(const std::string& variable) const;
  /// The length of a dimension; nothing if the file lacks it.
  [[nodiscard]] std::optional<std::size_t> length(const char* dimension) const;
  /// One frame of a variable, which must hold `count` numbers.
  [[nodiscard]] std::vector<double> read(const std::string& variable, std::size_t count,
                                         std::size_t frame = 0) const;
  [[nodiscard]] double scale_factor(const std::string& variable) const;

  /// `frame` is 0 in a restart. Of `points`, as many are written as the file has atoms.
  void write(const std::string& variable, std::size_t frame, const std::vector<md::Point>& points);
  void write(std::size_t frame, const md::Box& box);
  void write(const std::string& variable, std::size_t frame, double value);
  /// Hands all that was written to the operating system, leaving a valid file.
  void flush();

 private:
  NetcdfFile(std::string name, bool writing) : name_(std::move(name)), writing_(writing) {}

  void check(int status) const;
  void check_header(std::string_view start) const;
  void define(Kind kind, const std::string& title, std::size_t atoms, const Contents& contents);
  [[nodiscard]] int id_of(const std::string& variable) const;
  /// The extent of one frame of a variable along each of its dimensions.
  [[nodiscard]] std::vector<std::size_t> frame_shape(int variable) const;
  void write_frame(const std::string& variable, std::size_t frame, const double* values);

  std::string name_;
  bool writing_;
  std::vector<char> bytes_;
  int id_ = -1;
};

}  // namespace lilliput::io::amber
