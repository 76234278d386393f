#include "io/pictures/font.hpp"

#include <algorithm>
#include <map>

namespace lilliput::io {
namespace {

// A glyph is a path of points, two hexadecimal digits (x, y) each. A space lifts the pen, and `~`
// marks the control point of a quadratic curve. The baseline is y = 3 and capitals reach y = D.
constexpr double baseline = 3;
constexpr double capital = 10;
constexpr double gap = 2.6;
constexpr double blank_width = 2;
constexpr std::string_view box = "030C5C5303";

const std::map<std::string_view, std::string_view>& glyphs() {
  // clang-format off
  static const std::map<std::string_view, std::string_view> table{
      {"a", "19~2A3A~6A6763 6737~0705~0323~5365"}, {"b", "0D03 08~1A3A~6A6766~6333~1305"},
      {"c", "59~4A3A~0A0706~0333~4354"}, {"d", "6D63 68~5A3A~0A0706~0333~5365"},
      {"e", "0767~6A3A~0A0706~0333~5364"}, {"f", "4D3D~1D1B13 0A4A"},
      {"g", "6A63~6030~2011 68~5A3A~0A0706~0333~5365"}, {"h", "0D03 08~1A3A~6A6763"},
      {"i", "0A03 0D0C"}, {"j", "2A22~2000 2D2C"}, {"k", "0D03 5A06 2753"}, {"l", "0D03"},
      {"m", "0A03 08~1A3A~5A5753 58~6A8A~AAA7A3"}, {"n", "0A03 08~1A3A~6A6763"},
      {"o", "3A~0A0706~0333~636667~6A3A"}, {"p", "0A00 08~1A3A~6A6766~6333~1305"},
      {"q", "6A60 68~5A3A~0A0706~0333~5365"}, {"r", "0A03 07~1A4A"},
      {"s", "59~4A3A~0A08~0727~5655~5323~1304"}, {"t", "1C15~133343 0A4A"},
      {"u", "0A06~0333~5365 6A63"}, {"v", "0A336A"}, {"w", "0A234A638A"}, {"x", "0A63 6A03"},
      {"y", "0A33 6A21~1000"}, {"z", "0A6A0363"},
      {"A", "034D83 1676"}, {"B", "4808 48~686B~6D3D0D0343~7376~7848"},
      {"C", "7C~6D4D~0D08~0343~6374"}, {"D", "030D3D~8D88~833303"}, {"E", "6D0D0363 0858"},
      {"F", "6D0D03 0858"}, {"G", "7C~6D4D~0D08~0343~73848858"}, {"H", "0D03 7D73 0878"},
      {"I", "0D03"}, {"J", "4D46~4323~1304"}, {"K", "0D03 7D07 2973"}, {"L", "0D0363"},
      {"M", "030D458D83"}, {"N", "030D737D"}, {"O", "4D~0D08~0343~8388~8D4D"},
      {"P", "030D3D~6D6A~673707"}, {"Q", "4D~0D08~0343~8388~8D4D 5582"},
      {"R", "030D3D~6D6A~673707 3773"}, {"S", "6C~5D3D~0D0B~0938~6765~6333~1304"},
      {"T", "0D8D 4D43"}, {"U", "0D07~0343~83878D"}, {"V", "0D438D"}, {"W", "0D336D93CD"},
      {"X", "0D73 7D03"}, {"Y", "0D488D 4843"}, {"Z", "0D7D0373"},
      {"0", "3D~0D08~0333~6368~6D3D"}, {"1", "0B3D33 0363"}, {"2", "0C~1D3D~6D6A~68360363"},
      {"3", "0C~1D3D~6D6B~683828 38~6865~6333~1304"}, {"4", "535D0676"},
      {"5", "6D1D08~2939~6966~6333~1304"}, {"6", "5D4D~0D07~0333~6366~6939~1907"},
      {"7", "0D6D23"}, {"8", "38~080B~0D3D~6D6B~6838~0805~0333~6365~6838"},
      {"9", "1323~6369~6D3D~0D0A~0737~5769"},
      {" ", ""}, {".", "0304"}, {",", "141301"}, {":", "0304 090A"}, {";", "141301 191A"},
      {"-", "0747"}, {"+", "0767 3A34"}, {"=", "0969 0666"}, {"_", "0161"}, {"/", "024D"},
      {"\\", "0D42"}, {"(", "2E~0B08~0422"}, {")", "0E~2B28~2402"}, {"[", "2E0E0222"},
      {"]", "0E2E2202"}, {"<", "6A0764"}, {">", "0A6704"}, {"|", "0E01"}, {"'", "0D0A"},
      {"\"", "0D0A 2D2A"}, {"*", "2D28 0C49 4C09"}, {"^", "0A3D6A"}, {"!", "0D06 0403"},
      {"?", "0C~1D3D~5D5B~592826 2423"}, {"#", "3D13 6D43 1A7A 0666"},
      {"%", "7D13 0D2D2A0A0D 6686836366"}, {"~", "07~1937~5568"},
      {"Å", "034C83 1676 4C~3C3D~3F4F~5F5D~5C4C"}, {"°", "2D~0D0B~0929~494B~4D2D"},
      {"µ", "0A00 06~0333~5365 6A63"}};
  // clang-format on
  return table;
}

/// Appends the glyph's strokes and moves the right edge past it.
void trace(std::string_view path, Lettering& line) {
  double width = path.empty() ? blank_width : 0;
  const auto take_point = [&] {
    const auto digit = [](char c) { return c <= '9' ? c - '0' : c - 'A' + 10; };
    const double x = digit(path[0]);
    const double y = digit(path[1]);
    path.remove_prefix(2);
    width = std::max(width, x);
    return Spot{line.width + x / capital, (y - baseline) / capital};
  };
  Spot pen = path.empty() ? Spot{} : take_point();
  const auto draw_to = [&](Spot to) {
    line.strokes.emplace_back(pen, to);
    pen = to;
  };
  while (!path.empty()) {
    const char command = path.front();
    if (command == ' ' || command == '~') path.remove_prefix(1);
    const Spot point = take_point();
    if (command == ' ') {
      pen = point;
    } else if (command == '~') {
      const Spot start = pen;
      const Spot end = take_point();
      for (const double t : {0.25, 0.5, 0.75, 1.0}) {
        const double s = 1 - t;
        draw_to({s * s * start.x + 2 * s * t * point.x + t * t * end.x,
                 s * s * start.y + 2 * s * t * point.y + t * t * end.y});
      }
    } else {
      draw_to(point);
    }
  }
  line.width += (width + gap) / capital;
}

}  // namespace

Lettering letter(std::string_view utf8) {
  Lettering line;
  while (!utf8.empty()) {
    std::size_t length = 1;
    while (length < utf8.size() && (static_cast<unsigned char>(utf8[length]) & 0xC0U) == 0x80) {
      ++length;
    }
    const auto glyph = glyphs().find(utf8.substr(0, length));
    trace(glyph == glyphs().end() ? box : glyph->second, line);
    utf8.remove_prefix(length);
  }
  line.width = std::max(0.0, line.width - gap / capital);
  return line;
}

}  // namespace lilliput::io
