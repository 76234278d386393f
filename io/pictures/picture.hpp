// Heat maps and line charts with labelled axes, written as PNG.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <variant>
#include <vector>

namespace lilliput::io {

/// `count` evenly spaced positions.
struct PictureAxis {
  std::string label;
  std::size_t count = 0;
  double first = 0;
  double step = 1;
};

enum class Palette {
  rising,        ///< dark blue to yellow, from the least value to the greatest
  grey,          ///< black to white about zero, clipped where the largest 1% of values begin
  blue_and_red,  ///< likewise, with white at zero
};

struct HeatMap {
  std::string title;
  PictureAxis across;
  PictureAxis down;
  std::vector<float> values;  ///< across.count x down.count, `down` fastest
  std::string value_label;
  Palette palette = Palette::rising;
  bool true_scale = false;  ///< both axes have one unit: keep shapes, as far as they stay legible
};

struct Curve {
  std::string label;  ///< goes in the legend unless empty
  std::vector<double> x;
  std::vector<double> y;
  double dot_radius = 0;  ///< in pixels; 0 joins the points with a line
};

/// Points that are not finite are left out.
struct LineChart {
  std::string title;
  std::string x_label;
  std::string y_label;
  std::vector<Curve> curves;
  bool true_scale = false;   ///< a square frame with one scale on both axes
  bool logarithmic = false;  ///< on both axes
};

using Panel = std::variant<HeatMap, LineChart>;

/// Lays the panels out in rows of `columns`. Text may be ASCII, and Å, ° and µ in UTF-8.
void write_png(const std::filesystem::path& path, const std::vector<Panel>& panels,
               int columns = 1);

}  // namespace lilliput::io
