#include "io/amber/prmtop_sections.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <optional>
#include <tuple>
#include <utility>

#include "core/error.hpp"
#include "io/amber/text.hpp"

namespace lilliput::io::amber {
namespace {

constexpr const char* make_again = "copy the prmtop again, or make it anew with tleap or ParmEd";

/// The count and width of "%FORMAT(5E16.8)" or "%FORMAT(8(F9.5))"; the width is 0 if unclear.
std::pair<std::size_t, std::size_t> count_and_width(std::string_view format) {
  const auto take_number = [&format](std::int64_t fallback) {
    format.remove_prefix(std::min(format.find_first_not_of("( "), format.size()));
    const std::string_view digits = format.substr(0, format.find_first_not_of("0123456789"));
    format.remove_prefix(digits.size());
    constexpr std::int64_t widest = 1000;
    return static_cast<std::size_t>(std::min(parse_integer(digits).value_or(fallback), widest));
  };
  const std::size_t count = take_number(1);
  while (!format.empty() && !is_digit(format[0])) format.remove_prefix(1);
  return {count, take_number(0)};
}

/// Calls `use(field, line_number)` for each column of each line. Columns may touch.
template <class Use>
void for_each_field(Lines lines, std::size_t width, Use use) {
  while (!lines.done()) {
    const std::string_view line = trim_end(lines.next());
    if (starts_with(line, "%")) continue;
    for (std::size_t at = 0; at < line.size(); at += width) {
      use(line.substr(at, width), lines.number());
    }
  }
}

}  // namespace

PrmtopSections::PrmtopSections(std::string_view text, std::string file) : file_(std::move(file)) {
  constexpr std::string_view flag_mark = "%FLAG";
  constexpr std::string_view format_mark = "%FORMAT";
  Section* open = nullptr;
  for (Lines lines(without_byte_order_mark(text)); !lines.done();) {
    const std::string_view line = lines.next();
    if (starts_with(line, flag_mark)) {
      if (open != nullptr && !open->body.empty()) {
        open->body =
            open->body.substr(0, static_cast<std::size_t>(line.data() - open->body.data()));
      }
      const std::string flag(trim(line.substr(flag_mark.size())));
      if (has(flag)) refuse(flag, "appears twice");
      open = &sections_[flag];
      open->flag_line = lines.number();
    } else if (open != nullptr && starts_with(line, format_mark)) {
      std::tie(open->per_line, open->width) = count_and_width(line.substr(format_mark.size()));
      open->body = lines.rest();
      open->lines_before_body = lines.number();
    }
  }
  if (sections_.empty()) {
    throw InputError{file_, "this is not a prmtop: it has no %FLAG sections",
                     "give -p an uncompressed topology from tleap or ParmEd; ParmEd also converts "
                     "the format of Amber 6"};
  }
}

std::vector<std::string> PrmtopSections::flags() const {
  std::vector<std::string> all;
  all.reserve(sections_.size());
  for (const auto& entry : sections_) all.push_back(entry.first);
  return all;
}

void PrmtopSections::refuse(const std::string& flag, const std::string& cause,
                            const std::string& remedy) const {
  throw InputError{has(flag) ? place(file_, sections_.at(flag).flag_line) : file_,
                   fmt::format("the prmtop's section {} {}", flag, cause),
                   remedy.empty() ? make_again : remedy};
}

const PrmtopSections::Section& PrmtopSections::section(const std::string& flag) const {
  if (!has(flag)) refuse(flag, "is missing");
  const Section& found = sections_.at(flag);
  if (found.width == 0 || found.per_line == 0) refuse(flag, "has no usable %FORMAT line");
  return found;
}

void PrmtopSections::check_size(const std::string& flag, std::size_t found,
                                std::size_t count) const {
  if (found != count) refuse(flag, fmt::format("holds {} values, not {}", found, count));
}

std::size_t PrmtopSections::size(const std::string& flag) const {
  const Section& found = section(flag);
  std::size_t count = 0;
  for_each_field(Lines(found.body), found.width, [&](std::string_view, std::int64_t) { ++count; });
  return count;
}

template <class Number, class Parse>
std::vector<Number> PrmtopSections::numbers(const std::string& flag, std::size_t count,
                                            Parse parse) const {
  if (count == 0 && !has(flag)) return {};
  const Section& found = section(flag);
  std::vector<Number> values;
  values.reserve(std::min(count, found.body.size() / found.width + 1));
  const auto add = [&](std::string_view field, std::int64_t line) {
    const std::optional<Number> value = parse(field);
    // Numbers end at their column's edge, so a short one was cut off or pushed aside.
    if (!value || field.size() < found.width) {
      const std::string why = value ? fmt::format("does not fill its {} columns", found.width)
                                    : why_not_a_number(field);
      throw InputError{place(file_, line),
                       fmt::format("value {} of the prmtop's {} {}", values.size() + 1, flag, why),
                       make_again};
    }
    values.push_back(*value);
  };
  for_each_field(Lines(found.body, found.lines_before_body), found.width, add);
  check_size(flag, values.size(), count);
  return values;
}

std::vector<double> PrmtopSections::reals(const std::string& flag, std::size_t count) const {
  return numbers<double>(flag, count, parse_real);
}

std::vector<int> PrmtopSections::integers(const std::string& flag, std::size_t count) const {
  return numbers<int>(flag, count, [](std::string_view field) -> std::optional<int> {
    constexpr std::int64_t largest = std::numeric_limits<int>::max();
    const auto value = parse_integer(field);
    if (!value || *value > largest || *value < -largest) return std::nullopt;
    return static_cast<int>(*value);
  });
}

Names PrmtopSections::names(const std::string& flag, std::size_t count) const {
  const Section& found = section(flag);
  Names names{{}, found.width};
  std::size_t line_start = 0;  // in names; a blank name at the end of a line may have been trimmed
  for (Lines lines(found.body); !lines.done();) {
    const std::string_view line = trim_end(lines.next());
    if (line.empty() || starts_with(line, "%")) continue;
    while (names.size() < std::min(line_start, count)) names.push_back({});
    for (std::size_t at = 0; at < line.size(); at += found.width) names.push_back(line.substr(at));
    line_start += found.per_line;
  }
  check_size(flag, names.size(), count);
  return names;
}

std::string_view PrmtopSections::first_line(const std::string& flag) const {
  return trim(Lines(section(flag).body).next());
}

}  // namespace lilliput::io::amber
