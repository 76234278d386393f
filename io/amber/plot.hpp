#pragma once

#include <filesystem>
#include <vector>

namespace lilliput::io::amber {

/// Whether the file starts as the mdout of Lilliput, sander or pmemd does.
bool is_mdout(const std::filesystem::path& path);

/// Draws energy, temperature and, at constant pressure, density against time; for a minimisation,
/// energy and gradient against the cycle. Each mdout is a curve of its own. Throws InputError.
void plot_mdout(const std::vector<std::filesystem::path>& mdouts, const std::filesystem::path& png);

}  // namespace lilliput::io::amber
