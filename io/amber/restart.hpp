// Amber's coordinate and restart files, in ASCII and NetCDF.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "io/files/input_file.hpp"
#include "physics/md/system.hpp"

namespace lilliput::io::amber {

struct Restart {
  std::vector<md::Point> positions;
  std::vector<md::Point> velocities;  ///< empty if the file has none
  std::optional<md::Box> box;
  double time = 0;
  std::optional<double> temperature;  ///< the target that a replica had reached
};

/// Several times what any writer needs.
inline SizeLimit restart_size_limit(std::size_t atoms) {
  return {64 + atoms / 4096, "a restart of this prmtop's atoms"};
}

/// Takes either form. Throws InputError unless the file has `atoms` atoms, all numbers finite.
Restart read_restart(const std::string& path, std::size_t atoms);

/// Replaces the file whole, or leaves it as it was.
void write_restart(const std::string& path, bool netcdf, const std::string& title,
                   const md::State& state, std::optional<double> temperature = {});

}  // namespace lilliput::io::amber
