#include "io/amber/netcdf.hpp"

#include <fmt/format.h>
#include <netcdf.h>
#include <netcdf_mem.h>

#include <algorithm>
#include <filesystem>
#include <functional>
#include <numeric>
#include <string_view>
#include <utility>

#include "core/error.hpp"
#include "core/runtime.hpp"
#include "io/amber/netcdf_header.hpp"
#include "io/files/input_file.hpp"
#include "physics/md/units.hpp"

namespace lilliput::io::amber {
namespace {

/// netcdf-c would take some relative names for addresses on a network.
std::string local(const std::string& path) {
  return std::filesystem::absolute(path).lexically_normal().string();
}

std::string_view units_of(const std::string& variable) {
  if (variable == "velocities") return "angstrom/picosecond";
  return variable == "forces" ? "kilocalorie/mole/angstrom" : "angstrom";
}

}  // namespace

NetcdfFile NetcdfFile::create(const std::string& path, std::string name, Kind kind,
                              const std::string& title, std::size_t atoms,
                              const Contents& contents) {
  NetcdfFile file(std::move(name), true);
  // The default buffer of a few pages costs a system call for each few hundred atoms.
  std::size_t buffer_bytes = std::clamp<std::size_t>(12 * atoms, 1 << 13, 1 << 20);
  file.check(nc__create(local(path).c_str(), NC_64BIT_OFFSET, 0, &buffer_bytes, &file.id_));
  file.define(kind, title, atoms, contents);
  return file;
}

NetcdfFile NetcdfFile::open(const std::string& path, bool to_append) {
  NetcdfFile file(path, to_append);
  std::string start(1 << 20, '\0');
  start.resize(open_input(path).read(start.data(), 1 << 20).gcount());
  file.check_header(start);
  file.check(nc_open(local(path).c_str(), to_append ? NC_WRITE : NC_NOWRITE, &file.id_));
  if (to_append) file.check(nc_set_fill(file.id_, NC_NOFILL, nullptr));
  return file;
}

NetcdfFile NetcdfFile::from_bytes(std::string bytes, std::string name) {
  NetcdfFile file(std::move(name), false);
  file.check_header(bytes);
  // From disk, netcdf-c reads what was cut off a file as zeros. From memory it fails instead, but
  // it also reads some pages past the header. So we pad the file, with bytes that read as NaN.
  constexpr std::size_t padding = 1 << 14;
  bytes.append(padding, '\xFF');
  file.bytes_.assign(bytes.begin(), bytes.end());
  file.check(nc_open_mem("restart", NC_NOWRITE, file.bytes_.size(), file.bytes_.data(), &file.id_));
  return file;
}

NetcdfFile::NetcdfFile(NetcdfFile&& other) noexcept
    : name_(std::move(other.name_)),
      writing_(other.writing_),
      bytes_(std::move(other.bytes_)),
      id_(std::exchange(other.id_, -1)) {}

NetcdfFile::~NetcdfFile() {
  if (id_ >= 0) nc_close(id_);
}

void NetcdfFile::check(int status) const {
  if (status == NC_NOERR) return;
  if (writing_)
    throw RunError{name_, fmt::format("writing failed: {}", nc_strerror(status)),
                   "free some space or quota, or write elsewhere"};
  throw InputError{
      name_, fmt::format("this NetCDF file is cut short or damaged ({})", nc_strerror(status)),
      "copy it again, or use an earlier one"};
}

void NetcdfFile::check_header(std::string_view start) const {
  if (is_damaged_netcdf_header(start)) check(NC_ETRUNC);
}

void NetcdfFile::define(Kind kind, const std::string& title, std::size_t atoms,
                        const Contents& contents) {
  const bool restart = kind == Kind::restart;
  const auto attribute = [&](int owner, const char* key, std::string_view text) {
    check(nc_put_att_text(id_, owner, key, text.size(), text.data()));
  };
  const auto dimension = [&](const char* name, std::size_t length) {
    int id = 0;
    check(nc_def_dim(id_, name, length, &id));
    return id;
  };
  const auto variable = [&](const char* name, nc_type type, const std::vector<int>& shape) {
    int id = 0;
    check(nc_def_var(id_, name, type, static_cast<int>(shape.size()), shape.data(), &id));
    return id;
  };
  const int frame = restart ? -1 : dimension("frame", NC_UNLIMITED);
  const auto quantity = [&](const char* name, nc_type type, std::vector<int> shape,
                            std::string_view units) {
    if (!restart) shape.insert(shape.begin(), frame);
    attribute(variable(name, type, shape), "units", units);
  };

  check(nc_set_fill(id_, NC_NOFILL, nullptr));
  attribute(NC_GLOBAL, "title", title);
  attribute(NC_GLOBAL, "application", "AMBER");
  attribute(NC_GLOBAL, "program", "lilliput");
  attribute(NC_GLOBAL, "programVersion", lilliput_version());
  attribute(NC_GLOBAL, "Conventions", restart ? "AMBERRESTART" : "AMBER");
  attribute(NC_GLOBAL, "ConventionVersion", "1.0");

  const nc_type real = restart ? NC_DOUBLE : NC_FLOAT;
  const int spatial = dimension("spatial", 3);
  const int atom = dimension("atom", atoms);
  quantity("time", real, {}, "picosecond");
  variable("spatial", NC_CHAR, {spatial});
  for (const std::string& name : contents) {
    if (name == "temp0") {
      quantity("temp0", NC_DOUBLE, {}, "kelvin");
    } else {
      quantity(name.c_str(), real, {atom, spatial}, units_of(name));
    }
  }
  if (has("velocities")) {
    check(nc_put_att_double(id_, id_of("velocities"), "scale_factor", real, 1,
                            &md::time_units_per_ps));
  }
  if (has("coordinates")) {
    const int lengths = dimension("cell_spatial", 3);
    const int angles = dimension("cell_angular", 3);
    variable("cell_spatial", NC_CHAR, {lengths});
    variable("cell_angular", NC_CHAR, {angles, dimension("label", 5)});
    quantity("cell_lengths", NC_DOUBLE, {lengths}, "angstrom");
    quantity("cell_angles", NC_DOUBLE, {angles}, "degree");
  }
  check(nc_enddef(id_));

  check(nc_put_var_text(id_, id_of("spatial"), "xyz"));
  if (has("coordinates")) {
    check(nc_put_var_text(id_, id_of("cell_spatial"), "abc"));
    check(nc_put_var_text(id_, id_of("cell_angular"), "alphabeta gamma"));
  }
}

bool NetcdfFile::has(const std::string& variable) const {
  int id = 0;
  return nc_inq_varid(id_, variable.c_str(), &id) == NC_NOERR;
}

int NetcdfFile::id_of(const std::string& variable) const {
  int id = 0;
  check(nc_inq_varid(id_, variable.c_str(), &id));
  return id;
}

std::optional<std::size_t> NetcdfFile::length(const char* dimension) const {
  int id = 0;
  if (nc_inq_dimid(id_, dimension, &id) != NC_NOERR) return std::nullopt;
  std::size_t length = 0;
  check(nc_inq_dimlen(id_, id, &length));
  return length;
}

std::vector<std::size_t> NetcdfFile::frame_shape(int variable) const {
  int rank = 0;
  int frame = -1;
  check(nc_inq_varndims(id_, variable, &rank));
  check(nc_inq_unlimdim(id_, &frame));
  std::vector<int> dimensions(static_cast<std::size_t>(rank));
  check(nc_inq_vardimid(id_, variable, dimensions.data()));
  std::vector<std::size_t> shape(dimensions.size() + 1, 1);  // never empty, as netcdf-c wants
  for (std::size_t i = 0; i < dimensions.size(); ++i) {
    if (dimensions[i] != frame) check(nc_inq_dimlen(id_, dimensions[i], &shape[i]));
  }
  return shape;
}

std::vector<double> NetcdfFile::read(const std::string& variable, std::size_t count,
                                     std::size_t frame) const {
  const int id = id_of(variable);
  const std::vector<std::size_t> shape = frame_shape(id);
  if (std::accumulate(shape.begin(), shape.end(), 1.0, std::multiplies<>()) !=
      static_cast<double>(count)) {
    check(NC_EEDGE);
  }
  std::vector<std::size_t> start(shape.size());
  start[0] = frame;
  std::vector<double> values(count);
  check(nc_get_vara_double(id_, id, start.data(), shape.data(), values.data()));
  return values;
}

double NetcdfFile::scale_factor(const std::string& variable) const {
  double factor = 1;
  std::size_t length = 0;
  if (nc_inq_attlen(id_, id_of(variable), "scale_factor", &length) == NC_NOERR && length == 1) {
    check(nc_get_att_double(id_, id_of(variable), "scale_factor", &factor));
  }
  return factor;
}

void NetcdfFile::write_frame(const std::string& variable, std::size_t frame, const double* values) {
  const int id = id_of(variable);
  const std::vector<std::size_t> shape = frame_shape(id);
  std::vector<std::size_t> start(shape.size());
  start[0] = frame;
  check(nc_put_vara_double(id_, id, start.data(), shape.data(), values));
}

void NetcdfFile::write(const std::string& variable, std::size_t frame,
                       const std::vector<md::Point>& points) {
  static_assert(sizeof(md::Point) == 3 * sizeof(double));
  write_frame(variable, frame, points.front().data());
}

void NetcdfFile::write(std::size_t frame, const md::Box& box) {
  write_frame("cell_lengths", frame, box.lengths.data());
  write_frame("cell_angles", frame, box.angles.data());
}

void NetcdfFile::write(const std::string& variable, std::size_t frame, double value) {
  write_frame(variable, frame, &value);
}

void NetcdfFile::flush() { check(nc_sync(id_)); }

}  // namespace lilliput::io::amber
