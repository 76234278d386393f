#include "io/pictures/canvas.hpp"

#include <fmt/format.h>
#include <png.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "io/files/staged_file.hpp"

namespace lilliput::io {

Canvas::Canvas(int width, int height)
    : width_(width), height_(height), rgb_(std::size_t{3} * width * height, 255) {}

void Canvas::paint(int x, int y, Colour colour, double opacity) {
  if (x < 0 || y < 0 || x >= width_ || y >= height_) return;
  std::uint8_t* pixel = &rgb_[3 * (static_cast<std::size_t>(y) * width_ + x)];
  for (int c = 0; c < 3; ++c) {
    pixel[c] = static_cast<std::uint8_t>(std::lround(pixel[c] + opacity * (colour[c] - pixel[c])));
  }
}

void Canvas::stroke(Spot from, Spot to, Colour colour, double thickness) {
  const double reach = thickness / 2 + 0.5;
  const auto pixels = [reach](double a, double b, int size) {
    return std::pair{static_cast<int>(std::clamp(std::min(a, b) - reach, 0.0, 1.0 * size)),
                     static_cast<int>(std::clamp(std::max(a, b) + reach, 0.0, 1.0 * size))};
  };
  const auto [left, right] = pixels(from.x, to.x, width_);
  const auto [top, bottom] = pixels(from.y, to.y, height_);
  const Spot run{to.x - from.x, to.y - from.y};
  const double length2 = std::max(run.x * run.x + run.y * run.y, 1e-12);
  for (int y = top; y <= bottom; ++y) {
    for (int x = left; x <= right; ++x) {
      const Spot d{x - from.x, y - from.y};
      const double along = std::clamp((d.x * run.x + d.y * run.y) / length2, 0.0, 1.0);
      const double cover = reach - std::hypot(d.x - along * run.x, d.y - along * run.y);
      if (cover > 0) paint(x, y, colour, std::min(cover, 1.0));
    }
  }
}

void Canvas::write(Spot at, std::string_view text, TextStyle style) {
  const Lettering lettering = letter(text);
  const auto place = [&](Spot spot) {
    const double along = (spot.x - style.anchor * lettering.width) * style.height;
    const double up = (spot.y - 0.5) * style.height;
    return style.upright ? Spot{at.x + along, at.y - up} : Spot{at.x - up, at.y - along};
  };
  for (const auto& [from, to] : lettering.strokes) {
    stroke(place(from), place(to), ink, 0.1 * style.height);
  }
}

void Canvas::save_png(const std::filesystem::path& path) const {
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = static_cast<png_uint_32>(width_);
  image.height = static_cast<png_uint_32>(height_);
  image.format = PNG_FORMAT_RGB;
  image.flags = PNG_IMAGE_FLAG_FAST;
  StagedFile file(path);
  if (png_image_write_to_file(&image, file.path().c_str(), 0, rgb_.data(), 0, nullptr) == 0) {
    throw RunError{path.string(), fmt::format("cannot write: {}", image.message),
                   "check the space on the disk"};
  }
  file.commit();
}

}  // namespace lilliput::io
