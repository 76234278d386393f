#include "io/amber/restart.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/error.hpp"
#include "io/amber/columns.hpp"
#include "io/amber/netcdf.hpp"
#include "io/amber/text.hpp"
#include "io/files/input_file.hpp"
#include "io/files/staged_file.hpp"
#include "physics/md/units.hpp"

namespace lilliput::io::amber {
namespace {

constexpr const char* use_another = "use a whole restart, from before any failure of its run";

void check_atom_count(const std::string& path, std::size_t found, std::size_t atoms) {
  if (found == atoms) return;
  throw InputError{path, fmt::format("this file has {} atoms, but the prmtop has {}", found, atoms),
                   "give coordinates and a prmtop that were made together"};
}

std::vector<md::Point> as_points(const double* values, std::size_t count, double scale = 1) {
  std::vector<md::Point> points(count);
  for (md::Point& point : points) {
    for (double& component : point) component = scale * *values++;
  }
  return points;
}

Restart parse_netcdf(std::string bytes, const std::string& path, std::size_t atoms) {
  const NetcdfFile file = NetcdfFile::from_bytes(std::move(bytes), path);
  if (!file.has("coordinates") || file.length("frame").value_or(1) != 1) {
    throw InputError{path, "this NetCDF file is not a restart: it must hold one set of coordinates",
                     "to start from a trajectory, write one frame as a restart with cpptraj"};
  }
  check_atom_count(path, file.length("atom").value_or(0), atoms);
  const auto read = [&](const char* variable, std::size_t count) {
    std::vector<double> values = file.read(variable, count);
    // NetCDF fills what was never written with 9.97e36.
    const auto bad = std::find_if(values.begin(), values.end(),
                                  [](double value) { return !(std::abs(value) < 1e30); });
    if (bad == values.end()) return values;
    throw InputError{
        path,
        fmt::format("value {} of {} is missing or not finite", bad - values.begin() + 1, variable),
        use_another};
  };

  Restart restart;
  restart.positions = as_points(read("coordinates", 3 * atoms).data(), atoms);
  if (file.has("velocities")) {
    // The usual factor, even when rounded to single precision, must leave every bit as it is.
    const double scale = file.scale_factor("velocities") / md::time_units_per_ps;
    restart.velocities = as_points(read("velocities", 3 * atoms).data(), atoms,
                                   std::abs(scale - 1) < 1e-6 ? 1 : scale);
  }
  if (file.has("cell_lengths")) {
    restart.box = {as_points(read("cell_lengths", 3).data(), 1)[0],
                   as_points(read("cell_angles", 3).data(), 1)[0]};
  }
  if (file.has("time")) restart.time = read("time", 1)[0];
  if (file.has("temp0")) restart.temperature = read("temp0", 1)[0];
  return restart;
}

std::vector<double> parse_columns(Lines& lines, const std::string& path) {
  const std::size_t width = restart_columns.width;
  std::vector<double> values;
  values.reserve(lines.rest().size() / width);
  while (!lines.done()) {
    const std::string_view line = trim_end(lines.next());
    for (std::size_t at = 0; at < line.size(); at += width) {
      const std::string_view field = line.substr(at, width);
      const auto value = parse_real(field);
      if (!value || field.size() < width) {
        throw InputError{
            fmt::format("{}:{}", place(path, lines.number()), at + 1),
            "this field " + (value ? "does not fill its 12 columns" : why_not_a_number(field)),
            use_another};
      }
      values.push_back(*value);
    }
  }
  return values;
}

Restart parse_ascii(std::string_view text, const std::string& path, std::size_t atoms) {
  Lines lines(text);
  lines.next();  // the title
  const auto header = words(lines.next());
  const auto count = header.empty() ? std::nullopt : parse_integer(header[0]);
  const auto time = header.size() > 1 ? parse_real(header[1]) : 0.0;
  if (!count || *count < 0 || !time) {
    throw InputError{place(path, 2),
                     "this line should hold the number of atoms, and perhaps a time",
                     "give an Amber coordinate or restart file, in ASCII or NetCDF"};
  }
  check_atom_count(path, static_cast<std::size_t>(*count), atoms);

  const std::vector<double> values = parse_columns(lines, path);
  const std::size_t block = 3 * atoms;
  const bool has_box = values.size() == block + 6 || values.size() == 2 * block + 6;
  const std::size_t in_blocks = values.size() - (has_box ? 6 : 0);
  if (in_blocks != block && in_blocks != 2 * block) {
    throw InputError{place(path, lines.number()),
                     fmt::format("the file ends after {} numbers, but the coordinates take {}, any "
                                 "velocities as many, and the box's lengths and angles 6",
                                 values.size(), block),
                     use_another};
  }
  Restart restart;
  restart.time = *time;
  if (header.size() > 2) restart.temperature = parse_real(header[2]);
  restart.positions = as_points(values.data(), atoms);
  if (in_blocks > block) restart.velocities = as_points(&values[block], atoms);
  if (has_box) {
    const auto box = as_points(&values[in_blocks], 2);
    restart.box = {box[0], box[1]};
  }
  return restart;
}

void write_netcdf(const std::string& path, const std::string& title, const md::State& state,
                  std::optional<double> temperature) {
  NetcdfFile::Contents contents{"coordinates"};
  if (!state.velocities.empty()) contents.emplace_back("velocities");
  if (temperature) contents.emplace_back("temp0");
  StagedFile staged(path);
  {
    NetcdfFile file = NetcdfFile::create(staged.path().string(), path, NetcdfFile::Kind::restart,
                                         title, state.positions.size(), contents);
    file.write("time", 0, state.time);
    if (temperature) file.write("temp0", 0, *temperature);
    file.write("coordinates", 0, state.positions);
    if (!state.velocities.empty()) file.write("velocities", 0, state.velocities);
    file.write(0, state.box);
    file.flush();
  }
  staged.commit();
}

std::string as_ascii(const std::string& title, const md::State& state,
                     std::optional<double> temperature) {
  std::string text = fmt::format("{:<80}\n{:5}{:15.7E}", title, state.positions.size(), state.time);
  text += temperature ? fmt::format("{:15.7E}\n", *temperature) : "\n";
  append_columns(text, restart_columns, state.positions, state.positions.size());
  append_columns(text, restart_columns, state.velocities, state.velocities.size());
  append_columns(text, restart_columns, {state.box.lengths, state.box.angles}, 2);
  return text;
}

}  // namespace

Restart read_restart(const std::string& path, std::size_t atoms) {
  std::string bytes = read_file(path, restart_size_limit(atoms));
  const bool classic = starts_with(bytes, "CDF") && bytes.size() > 3 && bytes[3] <= '\x05';
  return classic || starts_with(bytes, "\x89HDF") ? parse_netcdf(std::move(bytes), path, atoms)
                                                  : parse_ascii(bytes, path, atoms);
}

void write_restart(const std::string& path, bool netcdf, const std::string& title,
                   const md::State& state, std::optional<double> temperature) {
  if (netcdf) {
    write_netcdf(path, title, state, temperature);
  } else {
    write_file(path, as_ascii(title, state, temperature));
  }
}

}  // namespace lilliput::io::amber
