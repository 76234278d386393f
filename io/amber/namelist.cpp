#include "io/amber/namelist.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "io/amber/text.hpp"
#include "io/files/names.hpp"

namespace lilliput::io::amber {
namespace {

/// Bounds what `igr1(999999999)=1` or `999999999*0` can make us allocate.
constexpr std::int64_t longest_array = 1'000'000;

bool is_comment(std::string_view text) { return starts_with(text, "!") || starts_with(text, "#"); }

/// The name after a leading & or $, in lower case; empty if there is none.
std::string marker_name(std::string_view text) {
  if (!starts_with(text, "&") && !starts_with(text, "$")) return {};
  std::size_t end = 1;
  while (end < text.size() && (is_letter(text[end]) || text[end] == '_')) ++end;
  return lower_case(text.substr(1, end - 1));
}

class Parser {
 public:
  Parser(std::string_view text, const std::string& file)
      : lines_(without_byte_order_mark(text)), file_(file) {}

  NamelistFile parse() {
    NamelistFile parsed;
    while (!lines_.done()) {
      line_ = trim(lines_.next());
      const bool has_namelist = at_namelist();
      while (at_namelist()) parsed.namelists.push_back(read_namelist());
      if (has_namelist && (line_.empty() || is_comment(line_))) continue;
      if (line_ == "/" || marker_name(line_) == "end") continue;  // a spare ending
      (parsed.namelists.empty() ? parsed.heading : parsed.trailing)
          .push_back({std::string(line_), here()});
    }
    return parsed;
  }

 private:
  [[nodiscard]] std::string here() const { return place(file_, lines_.number()); }
  void skip(std::size_t count) { line_ = trim(line_.substr(count)); }

  /// A title may start with a dollar sign too ("$Id: ...", "$JOB run"), so that form of a
  /// namelist is recognised only by Amber's names.
  [[nodiscard]] bool at_namelist() const {
    const std::string name = marker_name(line_);
    if (name.empty() || name == "end") return false;
    return line_[0] == '&' || name == "cntrl" || name == "ewald" || name == "wt" || name == "rst";
  }

  /// Moves past blanks, commas and comments, to the next thing in the namelist.
  void skip_separators(const Namelist& namelist) {
    while (line_.empty() || is_comment(line_) || line_[0] == ',') {
      if (starts_with(line_, ",")) {
        skip(1);
      } else if (lines_.done()) {
        throw InputError{namelist.place, fmt::format("&{} never ends", namelist.name),
                         "end it with a / on a line of its own"};
      } else {
        line_ = trim(lines_.next());
      }
    }
  }

  Namelist read_namelist() {
    Namelist namelist{marker_name(line_), here(), {}};
    skip(1 + namelist.name.size());
    while (!read_ending(namelist)) read_item(namelist);
    for (const Assignment& assignment : namelist.assignments) {
      if (!assignment.values.empty()) continue;
      throw InputError{assignment.place, fmt::format("{} has no value", assignment.key),
                       "give it one, or remove it"};
    }
    return namelist;
  }

  bool read_ending(const Namelist& namelist) {
    skip_separators(namelist);
    const std::string marker = marker_name(line_);
    if (!marker.empty() && marker != "end") {
      throw InputError{here(), fmt::format("{} stands inside &{}", excerpt(line_), namelist.name),
                       "end the namelist before it with a /, and fill in any shell variable"};
    }
    if (marker.empty() && line_[0] != '/' && line_ != "$") return false;
    skip(1 + marker.size());
    return true;
  }

  /// A key with its equals sign, or one value.
  void read_item(Namelist& namelist) {
    if (line_[0] == '\'' || line_[0] == '"') {
      add_value(namelist, read_quoted(), 1);
      return;
    }
    const std::string_view word = line_.substr(0, line_.find_first_of(" \t,=/!&$", 1));
    const std::string_view after = line_.substr(word.size());
    if (after.size() > 1 && after[0] == '/' && is_digit(after[1])) {
      throw InputError{here(), fmt::format("the / in {} ends the namelist", excerpt(line_)),
                       "write a fraction as a decimal number, and put text in quotes"};
    }
    skip(word.size());
    if (starts_with(line_, "=")) {
      skip(1);
      namelist.assignments.push_back(start_assignment(word));
      return;
    }
    const std::size_t star = word.find('*');
    const auto repeats = parse_integer(word.substr(0, star));
    if (star != std::string_view::npos && repeats && *repeats > 0) {
      add_value(namelist, std::string(word.substr(star + 1)), *repeats);
    } else {
      add_value(namelist, std::string(word), 1);
    }
  }

  [[nodiscard]] Assignment start_assignment(std::string_view word) const {
    const std::size_t open = word.find('(');
    Assignment assignment{lower_case(word.substr(0, open)), 1, {}, here()};
    if (open == std::string_view::npos) return assignment;
    const auto index = parse_integer(word.substr(open + 1, word.size() - open - 2));
    if (word.back() != ')' || !index || *index < 1 || *index > longest_array) {
      throw InputError{here(), fmt::format("{} has a bad index", excerpt(word)),
                       fmt::format("write one number from 1 to {}, as in iat(1)", longest_array)};
    }
    assignment.first_index = *index;
    return assignment;
  }

  void add_value(Namelist& namelist, const std::string& value, std::int64_t repeats) {
    if (namelist.assignments.empty()) {
      throw InputError{here(), fmt::format("{} is not a setting", excerpt(value)),
                       "write key=value, and start comments with !"};
    }
    const auto length = std::max<std::int64_t>(static_cast<std::int64_t>(value.size()), 1);
    if (repeats > 1 && repeats > (longest_array - repeated_) / length) {
      throw InputError{here(), fmt::format("repeats make more than {} characters", longest_array),
                       "lower the count before the *"};
    }
    if (repeats > 1) repeated_ += repeats * length;
    auto& values = namelist.assignments.back().values;
    values.insert(values.end(), static_cast<std::size_t>(repeats), value);
  }

  /// A string may run over several lines, and holds its own quotation mark doubled.
  std::string read_quoted() {
    const char quote = line_[0];
    const std::string start = here();
    std::string value;
    line_.remove_prefix(1);
    while (true) {
      const std::size_t end = line_.find(quote);
      value += line_.substr(0, end);
      if (end == std::string_view::npos) {
        if (lines_.done()) throw InputError{start, "a string is never closed", "add its quote"};
        line_ = lines_.next();
      } else if (end + 1 < line_.size() && line_[end + 1] == quote) {
        value += quote;
        line_.remove_prefix(end + 2);
      } else {
        skip(end + 1);
        return value;
      }
    }
  }

  Lines lines_;
  const std::string& file_;
  std::string_view line_;      ///< what is left of the current line
  std::int64_t repeated_ = 0;  ///< characters that repeats have made
};

const std::string& only_value(const Assignment& assignment) {
  if (assignment.values.size() == 1 && assignment.first_index == 1) return assignment.values[0];
  throw InputError{assignment.place,
                   fmt::format("{} takes one value, but is given {}", assignment.key,
                               excerpt(fmt::format("{}", fmt::join(assignment.values, ", ")))),
                   "write decimals with a point, put text in plain quotes (double ones if it holds "
                   "a prime), follow each key with =, and start comments with !"};
}

double to_real(const Assignment& assignment, const std::string& value, const Range& range) {
  const std::optional<double> number = parse_real(value);
  if (!number) {
    throw InputError{assignment.place,
                     fmt::format("{} {}", assignment.key, why_not_a_number(value)),
                     "write it in digits, with no unit"};
  }
  if (*number < range.low || *number > range.high || (range.above && *number == range.low)) {
    const std::string limit =
        *number > range.high
            ? fmt::format("at most {:g}", range.high)
            : fmt::format("{} {:g}", range.above ? "more than" : "at least", range.low);
    throw InputError{assignment.place,
                     fmt::format("{} = {} is out of range", assignment.key, value),
                     fmt::format("make {} {}", assignment.key, limit)};
  }
  return *number;
}

std::int64_t to_integer(const Assignment& assignment, const std::string& value, Range range) {
  constexpr double largest_exact = 9e15;
  range.low = std::max(range.low, -largest_exact);
  range.high = std::min(range.high, largest_exact);
  const double number = to_real(assignment, value, range);
  if (number != std::floor(number)) {
    throw InputError{assignment.place,
                     fmt::format("{} = {} is not a whole number", assignment.key, value),
                     "write a whole number"};
  }
  return static_cast<std::int64_t>(number);
}

template <class Element, class Convert>
std::vector<Element> gather(const Namelist& namelist, std::string_view key, Convert convert) {
  std::vector<Element> array;
  for (const Assignment& assignment : namelist.assignments) {
    if (assignment.key != key) continue;
    auto index = static_cast<std::size_t>(assignment.first_index - 1);
    array.resize(std::max(array.size(), index + assignment.values.size()));
    for (const std::string& value : assignment.values) array[index++] = convert(assignment, value);
  }
  return array;
}

}  // namespace

NamelistFile parse_namelists(std::string_view text, const std::string& file) {
  return Parser(text, file).parse();
}

const Assignment* Namelist::find(std::string_view key) const {
  const auto last = std::find_if(assignments.rbegin(), assignments.rend(),
                                 [&](const Assignment& each) { return each.key == key; });
  return last == assignments.rend() ? nullptr : &*last;
}

double Namelist::real(std::string_view key, double fallback, Range range) const {
  const Assignment* given = find(key);
  return given != nullptr ? to_real(*given, only_value(*given), range) : fallback;
}

std::int64_t Namelist::integer(std::string_view key, std::int64_t fallback, Range range) const {
  const Assignment* given = find(key);
  return given != nullptr ? to_integer(*given, only_value(*given), range) : fallback;
}

int Namelist::choice(std::string_view key, int fallback,
                     std::initializer_list<int> supported) const {
  const std::int64_t value = integer(key, fallback);
  if (std::find(supported.begin(), supported.end(), value) == supported.end()) {
    refuse(key, fmt::format("{} = {} is not supported", key, value),
           fmt::format("set {} to {}", key, fmt::join(supported, " or ")));
  }
  return static_cast<int>(value);
}

std::string Namelist::text(std::string_view key, std::string_view fallback) const {
  const Assignment* given = find(key);
  return std::string(given != nullptr ? trim(only_value(*given)) : fallback);
}

std::vector<std::int64_t> Namelist::integers(std::string_view key) const {
  return gather<std::int64_t>(*this, key, [](const Assignment& given, const std::string& value) {
    return to_integer(given, value, {});
  });
}

std::vector<std::string> Namelist::texts(std::string_view key) const {
  return gather<std::string>(*this, key, [](const Assignment&, const std::string& value) {
    return std::string(trim(value));
  });
}

const std::string& Namelist::place_of(std::string_view key) const {
  const Assignment* given = find(key);
  return given != nullptr ? given->place : place;
}

void Namelist::refuse(std::string_view key, const std::string& cause,
                      const std::string& remedy) const {
  throw InputError{place_of(key), cause, remedy};
}

}  // namespace lilliput::io::amber
