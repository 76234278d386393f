// `lilliput inspect`.
#pragma once

#include <filesystem>
#include <string>

namespace lilliput::io::segy {

/// The file's dialect, geometry and amplitudes, from one pass over all of its traces.
std::string summarise(const std::filesystem::path& path, bool with_text_header);

}  // namespace lilliput::io::segy
