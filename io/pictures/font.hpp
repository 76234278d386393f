// A single-stroke typeface, so that pictures need no font on the compute node.
#pragma once

#include <string_view>
#include <utility>
#include <vector>

namespace lilliput::io {

struct Spot {
  double x = 0;
  double y = 0;
};

/// A line of text in units of a capital's height, with y up from the baseline.
struct Lettering {
  std::vector<std::pair<Spot, Spot>> strokes;
  double width = 0;
};

/// A character with no glyph becomes a box.
Lettering letter(std::string_view utf8);

}  // namespace lilliput::io
