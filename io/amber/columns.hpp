// Numbers in fixed columns, as ASCII restarts and trajectories hold them.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "physics/md/geometry.hpp"

namespace lilliput::io::amber {

struct Columns {
  std::size_t per_line;
  std::size_t width;
  int decimals;
};

constexpr Columns restart_columns{6, 12, 7};
constexpr Columns trajectory_columns{10, 8, 3};

/// Appends the first `count` points, and ends the last line. Where Fortran would print asterisks,
/// a number gives up decimals instead, which every reader of fixed columns accepts.
void append_columns(std::string& text, const Columns& columns, const std::vector<md::Point>& points,
                    std::size_t count);

}  // namespace lilliput::io::amber
