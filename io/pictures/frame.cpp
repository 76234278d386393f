#include "io/pictures/frame.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace lilliput::io {
namespace {

constexpr double tick_length = 5;
constexpr double number_height = 10;
constexpr double label_height = 12;
constexpr double title_height = 14;

/// At 1, 10, 100, and at 2 and 5 times those if there is room.
std::vector<Tick> logarithmic_ticks(double low, double high, double wanted) {
  std::vector<Tick> ticks;
  for (int decade = static_cast<int>(std::floor(low)); decade <= high; ++decade) {
    for (const int digit : {1, 2, 5}) {
      const double exponent = decade + std::log10(digit);
      if (exponent < low || exponent > high || (digit > 1 && 3 * (high - low) > wanted)) continue;
      ticks.push_back({exponent, fmt::format("{:g}", std::pow(10.0, exponent))});
    }
  }
  return ticks;
}

}  // namespace

std::vector<Tick> ticks_of(Span span, double wanted) {
  const auto [low, high] = std::minmax(span.from, span.to);
  if (span.of_exponents) return logarithmic_ticks(low, high, wanted);
  const double least_step = (high - low) / std::max(wanted, 3.0);
  if (!std::isnormal(least_step)) return {};
  const double decade = std::pow(10.0, std::floor(std::log10(least_step)));
  const double ratio = least_step / decade;
  const double step = decade * (ratio <= 2 ? 2 : (ratio <= 5 ? 5 : 10));
  const double largest = std::max(std::abs(low), std::abs(high));
  const int last_digit = static_cast<int>(std::floor(std::log10(step) + 1e-9));
  const int first_digit = static_cast<int>(std::floor(std::log10(largest)));
  const bool scientific = largest < 1e-2 || largest >= 1e8;

  std::vector<Tick> ticks;
  const double first = std::ceil(low / step - 1e-9);
  for (int n = 0; n <= wanted + 4 && (first + n) * step <= high + 1e-9 * step; ++n) {
    const double value = (first + n) * step;
    if (value == 0) {
      ticks.push_back({0, "0"});
    } else if (scientific) {
      ticks.push_back(
          {value, fmt::format("{:.{}e}", value, std::max(0, first_digit - last_digit))});
    } else {
      ticks.push_back({value, fmt::format("{:.{}f}", value, std::max(0, -last_digit))});
    }
  }
  return ticks;
}

void Frame::outline(Canvas& canvas) const {
  const Spot a = place(across.from, down.from);
  const Spot b = place(across.to, down.to);
  for (const Spot corner : {Spot{a.x, b.y}, Spot{b.x, a.y}}) {
    canvas.stroke(a, corner, Canvas::ink, 1);
    canvas.stroke(b, corner, Canvas::ink, 1);
  }
}

void Frame::label_bottom(Canvas& canvas, std::string_view label) const {
  const double y = top + height;
  for (const Tick& tick : ticks_across()) {
    const double x = std::round(place(tick.value, 0).x);
    canvas.stroke({x, y}, {x, y + tick_length}, Canvas::ink, 1);
    canvas.write({x, y + 16}, tick.text, {number_height, 0.5});
  }
  canvas.write({left + width / 2.0, y + 39}, label, {label_height, 0.5});
}

void Frame::label_side(Canvas& canvas, std::string_view label, bool on_right) const {
  const double x = on_right ? left + width : left;
  const double outward = on_right ? 1 : -1;
  double widest = 0;
  for (const Tick& tick : ticks_down()) {
    const double y = std::round(place(0, tick.value).y);
    canvas.stroke({x, y}, {x + outward * tick_length, y}, Canvas::ink, 1);
    canvas.write({x + outward * 9, y}, tick.text, {number_height, on_right ? 0.0 : 1.0});
    widest = std::max(widest, letter(tick.text).width * number_height);
  }
  canvas.write({x + outward * (widest + 26), top + height / 2.0}, label,
               {label_height, 0.5, false});
}

void Frame::entitle(Canvas& canvas, std::string_view title) const {
  const double room = (width + 100) / std::max(letter(title).width, 1.0);
  canvas.write({1.0 * left, top - 19.0}, title, {std::min(title_height, room)});
}

}  // namespace lilliput::io
