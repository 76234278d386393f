// Lines, words and numbers as Fortran programs write and read them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lilliput::io::amber {

/// Walks over the lines of a text, which may end in LF or CR LF.
class Lines {
 public:
  explicit Lines(std::string_view text, std::int64_t lines_before = 0)
      : rest_(text), number_(lines_before) {}

  [[nodiscard]] bool done() const { return rest_.empty(); }
  /// The next line, less its ending. Empty when done.
  std::string_view next();
  /// The number, from 1, of the line that `next` gave last.
  [[nodiscard]] std::int64_t number() const { return number_; }
  [[nodiscard]] std::string_view rest() const { return rest_; }

 private:
  std::string_view rest_;
  std::int64_t number_;
};

constexpr bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; }
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

constexpr bool starts_with(std::string_view text, std::string_view start) {
  return text.substr(0, start.size()) == start;
}

std::string_view trim(std::string_view text);
std::string_view trim_end(std::string_view text);
std::string_view without_byte_order_mark(std::string_view text);
std::string upper_case(std::string_view text);
std::vector<std::string_view> words(std::string_view text);
/// Whether `word` is among those of `list`.
bool is_listed(std::string_view word, std::string_view list);
/// Each line with `prefix` before it, and an LF after it.
std::string prefix_lines(std::string_view prefix, std::string_view text);

/// A short, printable and quoted form of a piece of input, for messages.
std::string excerpt(std::string_view text);
/// "file:line", for messages.
std::string place(std::string_view file, std::int64_t line);

std::optional<std::int64_t> parse_integer(std::string_view field);
/// A finite number. The exponent may be marked by D, or by its sign alone ("1.5-100").
std::optional<double> parse_real(std::string_view field);
/// Says why `parse_real` gave nothing, in words that follow the name of the value.
std::string why_not_a_number(std::string_view field);

}  // namespace lilliput::io::amber
