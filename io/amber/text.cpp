#include "io/amber/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>

#include "io/files/names.hpp"

namespace lilliput::io::amber {
namespace {

template <class Number>
std::optional<Number> parse_whole(std::string_view field) {
  if (field.size() > 1 && field[0] == '+' && field[1] != '-') field.remove_prefix(1);
  Number value{};
  const char* const end = field.data() + field.size();
  const auto result = std::from_chars(field.data(), end, value);
  if (result.ec != std::errc() || result.ptr != end) return std::nullopt;
  return value;
}

/// The same number with its exponent marked by 'e'.
std::string with_plain_exponent(std::string_view field) {
  std::string plain = lower_case(field);
  std::replace(plain.begin(), plain.end(), 'd', 'e');
  const std::size_t sign = plain.find_last_of("+-");
  const bool unmarked = sign != std::string::npos && sign > 0 && is_digit(plain[sign - 1]);
  // Fortran drops the letter only to make room for a third digit.
  if (unmarked && plain.size() == sign + 4) plain.insert(sign, "e");
  return plain;
}

}  // namespace

std::string_view Lines::next() {
  const std::size_t end = std::min(rest_.find('\n'), rest_.size());
  std::string_view line = rest_.substr(0, end);
  rest_.remove_prefix(std::min(end + 1, rest_.size()));
  if (!line.empty() && line.back() == '\r') line.remove_suffix(1);
  ++number_;
  return line;
}

std::string_view trim_end(std::string_view text) {
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

std::string_view trim(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  return trim_end(text);
}

std::string_view without_byte_order_mark(std::string_view text) {
  constexpr std::string_view mark = "\xEF\xBB\xBF";
  return starts_with(text, mark) ? text.substr(mark.size()) : text;
}

std::string upper_case(std::string_view text) {
  std::string upper(text);
  for (char& c : upper) c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
  return upper;
}

std::vector<std::string_view> words(std::string_view text) {
  std::vector<std::string_view> found;
  for (text = trim(text); !text.empty(); text = trim(text.substr(found.back().size()))) {
    found.push_back(text.substr(0, text.find_first_of(" \t\r\n")));
  }
  return found;
}

bool is_listed(std::string_view word, std::string_view list) {
  const auto listed = words(list);
  return std::find(listed.begin(), listed.end(), word) != listed.end();
}

std::string prefix_lines(std::string_view prefix, std::string_view text) {
  std::string prefixed;
  for (Lines lines(text); !lines.done();) prefixed += fmt::format("{}{}\n", prefix, lines.next());
  return prefixed;
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 60;
  std::string shown;
  for (const char c : text.substr(0, longest)) {
    const auto byte = static_cast<unsigned char>(c);
    shown += byte >= ' ' && byte <= '~' ? std::string(1, c) : fmt::format("\\x{:02x}", byte);
  }
  return fmt::format("\"{}{}\"", shown, text.size() > longest ? "..." : "");
}

std::string place(std::string_view file, std::int64_t line) {
  return fmt::format("{}:{}", file, line);
}

std::optional<std::int64_t> parse_integer(std::string_view field) {
  return parse_whole<std::int64_t>(trim(field));
}

std::optional<double> parse_real(std::string_view field) {
  field = trim(field);
  std::optional<double> value = parse_whole<double>(field);
  if (!value) value = parse_whole<double>(with_plain_exponent(field));
  return value && std::isfinite(*value) ? value : std::nullopt;
}

std::string why_not_a_number(std::string_view field) {
  field = trim(field);
  if (starts_with(field, "*")) return "is asterisks (***): it overflowed its column when written";
  if (parse_whole<double>(field)) return fmt::format("is {}, which is not finite", field);
  return fmt::format("is {}, which is not a number", excerpt(field));
}

}  // namespace lilliput::io::amber
