// `lilliput demo rtm`.
#pragma once

#include <filesystem>

namespace lilliput::io {

/// Writes a faulted, folded earth and its job into the folder, models a marine survey over it,
/// migrates that, and draws the model, a gather and the image.
void run_seismic_demo(const std::filesystem::path& folder);

}  // namespace lilliput::io
