#pragma once

#include <filesystem>
#include <fstream>
#include <string>

namespace lilliput::io {

/// Opens a file for binary reading, or throws InputError with the reason.
std::ifstream open_input(const std::filesystem::path& path);

/// The file's bytes, unchanged.
std::string read_file(const std::filesystem::path& path);

/// Whether two names lead to one file, which need not exist yet.
bool same_file(const std::filesystem::path& a, const std::filesystem::path& b);

}  // namespace lilliput::io
