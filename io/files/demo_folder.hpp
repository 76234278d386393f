#pragma once

#include <filesystem>

namespace lilliput::io {

/// Creates a folder for a demo to fill, or finds one that a demo made, and gives its path back.
/// Throws InputError for a folder that holds anything else, whose files a demo might replace.
std::filesystem::path demo_folder(const std::filesystem::path& folder);

}  // namespace lilliput::io
