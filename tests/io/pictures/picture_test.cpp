#include "io/pictures/picture.hpp"

#include <png.h>

#include <catch2/catch.hpp>
#include <cmath>

#include "io/pictures/frame.hpp"
#include "tests/support/sandbox.hpp"

namespace lilliput::test {
namespace {

struct Pixels {
  png_image image{};
  std::vector<io::Colour> colours;

  explicit Pixels(const std::filesystem::path& path) {
    image.version = PNG_IMAGE_VERSION;
    REQUIRE(png_image_begin_read_from_file(&image, path.c_str()) != 0);
    image.format = PNG_FORMAT_RGB;
    colours.resize(std::size_t{image.width} * image.height);
    REQUIRE(png_image_finish_read(&image, nullptr, colours.data(), 0, nullptr) != 0);
  }
  [[nodiscard]] io::Colour at(double x, double y) const {
    return colours[static_cast<int>(y * image.height) * image.width +
                   static_cast<int>(x * image.width)];
  }
};

std::vector<std::string> tick_texts(io::Span span) {
  std::vector<std::string> texts;
  for (const io::Tick& tick : io::ticks_of(span, 4)) texts.push_back(tick.text);
  return texts;
}

TEST_CASE("Ticks are round, and differ from each other", "[pictures]") {
  using Texts = std::vector<std::string>;
  CHECK(tick_texts({0, 1760}) == Texts{"0", "500", "1000", "1500"});
  CHECK(tick_texts({0.31, -0.31}) == Texts{"-0.2", "0", "0.2"});
  CHECK(tick_texts({-58000.11, -58000.04}) ==
        Texts{"-58000.10", "-58000.08", "-58000.06", "-58000.04"});
  CHECK(tick_texts({-3e-9, 3e-9}) == Texts{"-2e-09", "0", "2e-09"});
  CHECK(tick_texts({1, 1}).empty());
  CHECK(tick_texts({-1.2, 2.5, true}) == Texts{"0.1", "1", "10", "100"});
  CHECK(tick_texts({0.2, 1.1, true}) == Texts{"2", "5", "10"});
}

TEST_CASE("Every glyph stays within its line, and unknown characters still take room",
          "[pictures]") {
  std::string all = "Å°µ";
  for (char c = ' '; c <= '~'; ++c) all += c;
  const io::Lettering line = io::letter(all);
  CHECK(std::all_of(line.strokes.begin(), line.strokes.end(), [&](const auto& stroke) {
    const io::Spot end = stroke.second;
    return end.x >= 0 && end.x <= line.width + 1e-9 && end.y >= -0.31 && end.y <= 1.21;
  }));
  CHECK(io::letter("速").strokes.size() == 4);
}

TEST_CASE("A heat map has its first column at the left and its first row on top", "[pictures]") {
  const Sandbox box;
  io::HeatMap map{"", {"x", 4}, {"z", 4}, std::vector<float>(16), "", io::Palette::grey, false};
  for (const int cell : {8, 9, 12, 13}) map.values[cell] = 1;  // top right
  for (const int cell : {2, 3, 6, 7}) map.values[cell] = -1;   // bottom left
  io::write_png(box / "a.png", {map});
  const Pixels pixels(box / "a.png");
  CHECK(pixels.at(0.8, 0.2) == io::Colour{255, 255, 255});
  CHECK(pixels.at(0.2, 0.8) == io::Colour{0, 0, 0});
  CHECK(pixels.at(0.2, 0.2) == io::Colour{128, 128, 128});
}

TEST_CASE("Charts survive flat, empty and non-finite data", "[pictures]") {
  const Sandbox box;
  const io::LineChart flat{"flat", "x", "y", {{"a", {0, 1, 2, 3}, {5, 5, 5, NAN}}}};
  const io::HeatMap single{"one", {"x", 1}, {"z", 1}, {NAN}, "", io::Palette::rising, true};
  io::write_png(box / "a.png", {flat, io::LineChart{}, single}, 2);
  const Pixels pixels(box / "a.png");
  CHECK(std::count(pixels.colours.begin(), pixels.colours.end(), io::Colour{0, 104, 176}) > 300);
}

}  // namespace
}  // namespace lilliput::test
