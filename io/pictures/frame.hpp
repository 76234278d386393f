// The rectangle that holds a plot, with its ticks and labels.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/pictures/canvas.hpp"

namespace lilliput::io {

/// The values at the two ends of an axis; `to` may be the smaller.
struct Span {
  double from = 0;
  double to = 1;
  bool of_exponents = false;  ///< the values are logarithms, and ticks show their powers of ten

  [[nodiscard]] double fraction(double value) const { return (value - from) / (to - from); }
};

struct Tick {
  double value;
  std::string text;
};

/// At most about `wanted` round values inside the span, each with as many digits as tell it apart.
std::vector<Tick> ticks_of(Span span, double wanted);

struct Frame {
  int left;
  int top;
  int width;
  int height;
  Span across;  ///< from the left edge to the right
  Span down;    ///< from the top edge to the bottom

  [[nodiscard]] Spot place(double x, double y) const {
    return {left + across.fraction(x) * width, top + down.fraction(y) * height};
  }
  [[nodiscard]] std::vector<Tick> ticks_across() const { return ticks_of(across, width / 95.0); }
  [[nodiscard]] std::vector<Tick> ticks_down() const { return ticks_of(down, height / 45.0); }

  void outline(Canvas& canvas) const;
  void label_bottom(Canvas& canvas, std::string_view label) const;
  void label_side(Canvas& canvas, std::string_view label, bool on_right = false) const;
  void entitle(Canvas& canvas, std::string_view title) const;
};

}  // namespace lilliput::io
