#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

namespace lilliput::io {

/// Opens a file for binary reading, or throws InputError with the reason.
std::ifstream open_input(const std::filesystem::path& path);

/// The most that a kind of file may hold, so that a trajectory or a survey named by mistake is
/// refused before it fills the memory.
struct SizeLimit {
  std::uint64_t mebibytes = 8192;
  std::string_view kind = "a text file";
};

/// The file's bytes, unchanged. Throws InputError.
std::string read_file(const std::filesystem::path& path, SizeLimit limit = {});

/// Whether two names lead to one file, which need not exist yet.
bool same_file(const std::filesystem::path& a, const std::filesystem::path& b);

}  // namespace lilliput::io
