#pragma once

#include <filesystem>

namespace lilliput::io::amber {

/// Builds salt water, minimises it, brings it to 300 K and 1 bar and lets it run, all through the
/// same files as `lilliput md`. Leaves them in `folder`, with energies.png and structure.png.
void run_demo(const std::filesystem::path& folder);

}  // namespace lilliput::io::amber
