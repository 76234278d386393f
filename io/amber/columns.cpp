#include "io/amber/columns.hpp"

#include <fmt/format.h>

#include <charconv>

#include "core/error.hpp"

namespace lilliput::io::amber {
namespace {

void append_field(std::string& text, const Columns& columns, double value) {
  std::array<char, 32> digits{};
  for (int decimals = columns.decimals; decimals > 0; --decimals) {
    const auto [end, error] = std::to_chars(digits.data(), digits.data() + columns.width, value,
                                            std::chars_format::fixed, decimals);
    if (error != std::errc()) continue;
    text.append(columns.width - static_cast<std::size_t>(end - digits.data()), ' ');
    text.append(digits.data(), end);
    return;
  }
  throw RunError{
      "mdin",
      fmt::format("{:g} does not fit the {} columns of an ASCII file", value, columns.width),
      "set ntxo = 2 and ioutfm = 1 for NetCDF, or iwrap = 1"};
}

}  // namespace

void append_columns(std::string& text, const Columns& columns, const std::vector<md::Point>& points,
                    std::size_t count) {
  std::size_t written = 0;
  for (std::size_t index = 0; index < count; ++index) {
    for (const double value : points[index]) {
      append_field(text, columns, value);
      if (++written % columns.per_line == 0 || written == 3 * count) text += '\n';
    }
  }
}

}  // namespace lilliput::io::amber
