#include "io/seismic/output_checks.hpp"

#include <fmt/format.h>

#include <cmath>

#include "core/error.hpp"
#include "core/log.hpp"
#include "io/files/input_file.hpp"
#include "io/files/staged_file.hpp"

namespace lilliput::io {

namespace fs = std::filesystem;

namespace {

fs::path folder_of(const fs::path& output) {
  return fs::weakly_canonical(fs::absolute(output)).parent_path();
}

/// The most that a number can hold, if the system does not say.
std::uintmax_t free_bytes(const fs::path& folder) {
  std::error_code unknown;
  return fs::space(folder, unknown).available;
}

}  // namespace

void check_outputs(const Entry& key, const std::vector<fs::path>& outputs,
                   const std::vector<fs::path>& inputs, std::uint64_t bytes) {
  for (const fs::path& output : outputs) {
    for (const fs::path& input : inputs) {
      if (!same_file(output, input)) continue;
      key.refuse(fmt::format("{} would overwrite the input {}", key.key(), input.string()),
                 "give the output another name");
    }
    if (fs::is_other(output)) {
      key.refuse(output.string() + " is a device or a pipe", "name a plain file");
    }
    require_writable(output);
  }
  const fs::path folder = folder_of(outputs.front());
  if (const std::uintmax_t free = free_bytes(folder); bytes > free) {
    key.refuse(fmt::format("{} needs {} on disk, but {} has {} free", key.key(),
                           format_bytes(bytes), folder.string(), format_bytes(free)),
               "free some space, or write elsewhere");
  }
}

void warn_of_little_room(const fs::path& output, std::uint64_t bytes) {
  const fs::path folder = folder_of(output);
  if (const std::uintmax_t free = free_bytes(folder); bytes > free) {
    log_warning(fmt::format("the output and its checkpoint may take {}, but {} has {} free",
                            format_bytes(bytes), folder.string(), format_bytes(free)));
  }
}

void check_segy_output(const Entry& key, const fs::path& path, const segy::Description& description,
                       const rtm::Grid& grid, const MapFrame& frame) {
  if (const auto old = segy::layout_if_any(path); old && !old->fingerprint) {
    key.refuse(fmt::format("{} would overwrite {}, which holds traces that Lilliput did not write",
                           key.key(), path.string()),
               "give the output another name, or remove that file first");
  }
  if (description.seismic_unix && !description.fits_short_fields()) {
    key.refuse(
        "Seismic Unix holds at most 65535 samples, at a whole number of microseconds (or "
        "millimetres) up to 65535",
        "write SEG-Y: end the name in .sgy");
  }
  for (int corner = 0; corner < 4; ++corner) {
    const MapPoint point = frame.to_map(
        {corner % 2 == 0 ? 0 : grid.extent(0), corner < 2 ? 0 : grid.extent(1), grid.extent(2)});
    for (const double coordinate : point) {
      if (std::abs(coordinate) <= segy::farthest_position) continue;
      key.refuse(
          fmt::format("the model reaches {:g} m, which SEG-Y cannot hold to the centimetre",
                      coordinate),
          fmt::format("keep coordinates within {:.0f} m: take any zone prefix off model.origin",
                      segy::farthest_position));
    }
  }
}

}  // namespace lilliput::io
