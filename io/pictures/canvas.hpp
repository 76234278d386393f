// An RGB raster with anti-aliased strokes and text.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <string_view>
#include <vector>

#include "io/pictures/font.hpp"

namespace lilliput::io {

using Colour = std::array<std::uint8_t, 3>;

struct TextStyle {
  double height = 11;   ///< of a capital, in pixels
  double anchor = 0;    ///< 0 starts at the position, 0.5 is centred on it, 1 ends there
  bool upright = true;  ///< false reads from the bottom up
};

class Canvas {
 public:
  static constexpr Colour ink{40, 44, 52};

  Canvas(int width, int height);

  void paint(int x, int y, Colour colour, double opacity = 1);
  /// A line with round ends; a dot if both ends are the same.
  void stroke(Spot from, Spot to, Colour colour, double thickness);
  /// `at` is level with the middle of the capitals.
  void write(Spot at, std::string_view text, TextStyle style = {});
  void save_png(const std::filesystem::path& path) const;

 private:
  int width_;
  int height_;
  std::vector<std::uint8_t> rgb_;
};

}  // namespace lilliput::io
