#include "io/pictures/picture.hpp"

#include <algorithm>
#include <cmath>

#include "io/pictures/bounds.hpp"
#include "io/pictures/canvas.hpp"
#include "io/pictures/frame.hpp"

namespace lilliput::io {
namespace {

// Pixels around each frame, for its labels, title and colour bar or legend.
constexpr int margin_left = 110;
constexpr int least_margin_right = 140;
constexpr int margin_top = 46;
constexpr int margin_bottom = 62;
constexpr double legend_text_height = 10;

/// Never empty; `padding` is the share of the range added at each end.
Span span_of(const Bounds& bounds, double padding = 0) {
  if (bounds.empty()) return {0, 1};
  const double extra =
      bounds.width() > 0 ? padding * bounds.width() : std::max(0.01 * std::abs(bounds.low), 0.5);
  return {bounds.low - extra, bounds.high + extra};
}

Colour colour_at(Palette palette, double fraction) {
  static const std::vector<Colour> rising{{30, 24, 82},   {40, 78, 150},  {32, 132, 168},
                                          {58, 176, 142}, {156, 208, 96}, {252, 228, 92}};
  static const std::vector<Colour> grey{{0, 0, 0}, {255, 255, 255}};
  static const std::vector<Colour> blue_and_red{
      {16, 48, 112}, {84, 146, 204}, {250, 250, 250}, {222, 112, 84}, {124, 12, 32}};
  const auto& stops =
      palette == Palette::rising ? rising : (palette == Palette::grey ? grey : blue_and_red);
  if (std::isnan(fraction)) return {255, 0, 255};
  const double position = std::clamp(fraction, 0.0, 1.0) * static_cast<double>(stops.size() - 1);
  const std::size_t below = std::min(static_cast<std::size_t>(position), stops.size() - 2);
  const double share = position - static_cast<double>(below);
  Colour colour{};
  for (int c = 0; c < 3; ++c) {
    colour[c] = static_cast<std::uint8_t>(
        std::lround((1 - share) * stops[below][c] + share * stops[below + 1][c]));
  }
  return colour;
}

Span colour_span(const HeatMap& map) {
  if (map.palette == Palette::rising) {
    Bounds bounds;
    for (const float value : map.values) bounds.offer(value);
    return span_of(bounds);
  }
  std::vector<float> sizes;
  for (const float value : map.values) {
    if (std::isnormal(value)) sizes.push_back(std::abs(value));
  }
  if (sizes.empty()) return {-1, 1};
  const auto clip = sizes.begin() + static_cast<std::ptrdiff_t>(sizes.size() * 99 / 100);
  std::nth_element(sizes.begin(), clip, sizes.end());
  return {-*clip, *clip};
}

/// Resamples each row of `length` values to `wanted` with a tent filter, which interpolates when
/// enlarging and averages when shrinking. The result is transposed, so two calls do both axes.
std::vector<float> resample_rows(const std::vector<float>& values, std::size_t length, int wanted) {
  const std::size_t rows = values.size() / length;
  const auto last = static_cast<double>(length - 1);
  const double stride = last / (wanted - 1);
  const double reach = std::max(stride, 1.0);
  std::vector<float> result(rows * wanted);
  for (std::size_t row = 0; row < rows; ++row) {
    for (int n = 0; n < wanted; ++n) {
      const double centre = n * stride;
      const auto end = static_cast<std::size_t>(std::min(centre + reach, last));
      double sum = 0;
      double weights = 0;
      for (auto k = static_cast<std::size_t>(std::max(centre - reach + 1, 0.0)); k <= end; ++k) {
        const double weight = reach - std::abs(static_cast<double>(k) - centre);
        if (weight <= 0) continue;
        sum += weight * values[row * length + k];
        weights += weight;
      }
      result[n * rows + row] = static_cast<float>(sum / weights);
    }
  }
  return result;
}

Span span_of(const PictureAxis& axis) {
  if (axis.count < 2) return {axis.first - axis.step / 2, axis.first + axis.step / 2};
  return {axis.first, axis.first + axis.step * static_cast<double>(axis.count - 1)};
}

int height_of(const HeatMap& map, int width) {
  if (!map.true_scale) return std::min(width, 560);
  const Span across = span_of(map.across);
  const Span down = span_of(map.down);
  const double shape = std::abs((down.to - down.from) / (across.to - across.from));
  return static_cast<int>(width * std::clamp(shape, 0.2, 1.0));
}

int height_of(const LineChart& chart, int width) {
  if (chart.true_scale) return width;
  return chart.logarithmic ? 400 : 260;
}

void draw_colour_bar(Canvas& canvas, const Frame& beside, const HeatMap& map, Span colours) {
  const Frame bar{beside.left + beside.width + 16, beside.top, 16, beside.height, {0, 1},
                  {colours.to, colours.from}};
  for (int y = 0; y < bar.height; ++y) {
    const Colour colour = colour_at(map.palette, 1 - 1.0 * y / bar.height);
    for (int x = 0; x < bar.width; ++x) canvas.paint(bar.left + x, bar.top + y, colour);
  }
  bar.outline(canvas);
  bar.label_side(canvas, map.value_label, /*on_right=*/true);
}

void draw(Canvas& canvas, Frame frame, const HeatMap& map) {
  frame.across = span_of(map.across);
  frame.down = span_of(map.down);
  const Span colours = colour_span(map);
  if (!map.values.empty()) {
    const std::vector<float> pixels = resample_rows(
        resample_rows(map.values, map.down.count, frame.height), map.across.count, frame.width);
    auto pixel = pixels.begin();
    for (int x = 0; x < frame.width; ++x) {
      for (int y = 0; y < frame.height; ++y) {
        canvas.paint(frame.left + x, frame.top + y,
                     colour_at(map.palette, colours.fraction(*pixel++)));
      }
    }
  }
  frame.outline(canvas);
  frame.label_bottom(canvas, map.across.label);
  frame.label_side(canvas, map.down.label);
  frame.entitle(canvas, map.title);
  draw_colour_bar(canvas, frame, map, colours);
}

void fit_to_curves(Frame& frame, const LineChart& chart) {
  Bounds x;
  Bounds y;
  for (const Curve& curve : chart.curves) {
    for (const double value : curve.x) x.offer(value);
    for (const double value : curve.y) y.offer(value);
  }
  frame.across = span_of(x, chart.true_scale ? 0.05 : 0);
  Span up = span_of(y, 0.05);
  if (chart.true_scale) {
    const double half = std::max(frame.across.to - frame.across.from, up.to - up.from) / 2;
    for (Span* span : {&frame.across, &up}) {
      const double middle = (span->from + span->to) / 2;
      *span = {middle - half, middle + half};
    }
  }
  frame.down = {up.to, up.from};
  frame.across.of_exponents = frame.down.of_exponents = chart.logarithmic;
}

void take_logarithms(LineChart& chart) {
  for (Curve& curve : chart.curves) {
    for (double& x : curve.x) x = std::log10(x);
    for (double& y : curve.y) y = std::log10(y);
  }
}

void draw_grid(Canvas& canvas, const Frame& frame) {
  constexpr Colour faint{228, 230, 234};
  const Spot start = frame.place(frame.across.from, frame.down.from);
  for (const Tick& tick : frame.ticks_across()) {
    const double x = std::round(frame.place(tick.value, 0).x);
    canvas.stroke({x, start.y}, {x, start.y + frame.height}, faint, 1);
  }
  for (const Tick& tick : frame.ticks_down()) {
    const double y = std::round(frame.place(0, tick.value).y);
    canvas.stroke({start.x, y}, {start.x + frame.width, y}, faint, 1);
  }
}

void draw_curve(Canvas& canvas, const Frame& frame, const Curve& curve, Colour colour) {
  const auto finite = [&](std::size_t n) { return std::isfinite(curve.x[n] + curve.y[n]); };
  const std::size_t count = std::min(curve.x.size(), curve.y.size());
  const bool dots = curve.dot_radius > 0 || count == 1;
  const double thickness = dots ? std::max(2 * curve.dot_radius, count == 1 ? 6.0 : 0.0) : 1.6;
  for (std::size_t n = 0; n < count; ++n) {
    if (!finite(n)) continue;
    const std::size_t before = !dots && n > 0 && finite(n - 1) ? n - 1 : n;
    canvas.stroke(frame.place(curve.x[before], curve.y[before]),
                  frame.place(curve.x[n], curve.y[n]), colour, thickness);
  }
}

void draw(Canvas& canvas, Frame frame, LineChart chart) {
  constexpr std::array<Colour, 8> colours{{{0, 104, 176},
                                           {214, 84, 20},
                                           {0, 150, 110},
                                           {150, 80, 170},
                                           {222, 164, 0},
                                           {96, 96, 96},
                                           {96, 190, 236},
                                           {236, 130, 180}}};
  if (chart.logarithmic) take_logarithms(chart);
  fit_to_curves(frame, chart);
  draw_grid(canvas, frame);
  Spot legend{frame.left + frame.width + 12.0, frame.top + 10.0};
  for (std::size_t n = 0; n < chart.curves.size(); ++n) {
    const Curve& curve = chart.curves[n];
    const Colour colour = colours[n % colours.size()];
    draw_curve(canvas, frame, curve, colour);
    if (curve.label.empty()) continue;
    const double reach = curve.dot_radius > 0 ? 0 : 6;
    canvas.stroke({legend.x + 6 - reach, legend.y}, {legend.x + 6 + reach, legend.y}, colour,
                  std::max(2 * curve.dot_radius, 3.0));
    canvas.write({legend.x + 20, legend.y}, curve.label, {legend_text_height});
    legend.y += 20;
  }
  frame.outline(canvas);
  frame.label_bottom(canvas, chart.x_label);
  frame.label_side(canvas, chart.y_label);
  frame.entitle(canvas, chart.title);
}

/// Wide enough for the longest label of any legend.
int margin_right(const std::vector<Panel>& panels) {
  double margin = least_margin_right;
  for (const Panel& panel : panels) {
    const auto* chart = std::get_if<LineChart>(&panel);
    if (chart == nullptr) continue;
    for (const Curve& curve : chart->curves) {
      margin = std::max(margin, 44 + legend_text_height * letter(curve.label).width);
    }
  }
  return static_cast<int>(margin);
}

}  // namespace

void write_png(const std::filesystem::path& path, const std::vector<Panel>& panels, int columns) {
  const int width = columns == 1 ? 1000 : 500;
  const int pitch = margin_left + width + margin_right(panels);
  std::vector<Frame> frames;
  int row_top = 0;
  int bottom = 1;
  for (const Panel& panel : panels) {
    const int column = static_cast<int>(frames.size()) % columns;
    if (column == 0) row_top = bottom;
    const int height = std::visit([&](const auto& p) { return height_of(p, width); }, panel);
    frames.push_back({column * pitch + margin_left, row_top + margin_top, width, height, {}, {}});
    bottom = std::max(bottom, row_top + margin_top + height + margin_bottom);
  }
  Canvas canvas(columns * pitch, bottom);
  for (std::size_t n = 0; n < panels.size(); ++n) {
    std::visit([&](const auto& panel) { draw(canvas, frames[n], panel); }, panels[n]);
  }
  canvas.save_png(path);
}

}  // namespace lilliput::io
