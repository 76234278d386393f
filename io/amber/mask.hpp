// Amber's atom masks, such as ":1-10 & !@H=".
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/amber/labels.hpp"
#include "physics/md/geometry.hpp"

namespace lilliput::io::amber {

/// For each atom, whether the mask selects it. Distances (`:5 <@ 4.0`) are measured in `positions`,
/// without periodic images. Throws InputError at `place` if the mask is malformed.
std::vector<bool> select_atoms(std::string_view mask, const std::string& place,
                               const Labels& labels, const std::vector<md::Point>& positions,
                               std::vector<std::string>& warnings);

/// In `pattern`, * and = stand for any run of characters and ? for one; \ makes the next plain.
bool matches_pattern(std::string_view pattern, std::string_view name);

}  // namespace lilliput::io::amber
