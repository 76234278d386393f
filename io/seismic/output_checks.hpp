// What must hold for a seismic job's outputs before the long work starts. All throw InputError.
#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "io/job/job_file.hpp"
#include "io/segy/writer.hpp"
#include "io/seismic/map_frame.hpp"

namespace lilliput::io {

/// None is an input, each can be written, and together they fit. `key` names the first.
void check_outputs(const Entry& key, const std::vector<std::filesystem::path>& outputs,
                   const std::vector<std::filesystem::path>& inputs, std::uint64_t bytes);

/// For `bytes` that the job may not need. This one only warns.
void warn_of_little_room(const std::filesystem::path& output, std::uint64_t bytes);

/// The file can hold these traces and the grid's coordinates, and replaces no one else's SEG-Y.
void check_segy_output(const Entry& key, const std::filesystem::path& path,
                       const segy::Description& description, const rtm::Grid& grid,
                       const MapFrame& frame);

}  // namespace lilliput::io
