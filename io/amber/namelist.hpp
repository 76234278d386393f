// Fortran namelists, the syntax of mdin and DISANG files.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lilliput::io::amber {

/// One `key = value, ...` or `key(index) = value, ...`.
struct Assignment {
  std::string key;  ///< in lower case
  std::int64_t first_index = 1;
  std::vector<std::string> values;  ///< less their quotes, with repeats (3*0) written out
  std::string place;
};

/// What a number must lie between. `above` leaves the lower end out.
struct Range {
  double low = -std::numeric_limits<double>::infinity();
  double high = std::numeric_limits<double>::infinity();
  bool above = false;
};
constexpr Range positive{0, std::numeric_limits<double>::infinity(), true};
constexpr Range not_negative{0};

/// One `&name ... /`. Where a key is given twice the last value holds, as in Fortran.
/// The getters throw InputError for a value of the wrong kind.
struct Namelist {
  std::string name;  ///< in lower case
  std::string place;
  std::vector<Assignment> assignments;

  [[nodiscard]] bool has(std::string_view key) const { return find(key) != nullptr; }
  [[nodiscard]] double real(std::string_view key, double fallback, Range range = {}) const;
  [[nodiscard]] std::int64_t integer(std::string_view key, std::int64_t fallback,
                                     Range range = {}) const;
  /// An integer that picks one of several methods; any other is refused as not supported.
  [[nodiscard]] int choice(std::string_view key, int fallback,
                           std::initializer_list<int> supported) const;
  [[nodiscard]] bool flag(std::string_view key, bool fallback = false) const {
    return choice(key, fallback ? 1 : 0, {0, 1}) == 1;
  }
  [[nodiscard]] std::string text(std::string_view key, std::string_view fallback = {}) const;
  /// An array, gathered from all of its assignments. Elements not given are 0 or empty.
  [[nodiscard]] std::vector<std::int64_t> integers(std::string_view key) const;
  [[nodiscard]] std::vector<std::string> texts(std::string_view key) const;

  /// Where the key is set, or else where the namelist starts.
  [[nodiscard]] const std::string& place_of(std::string_view key) const;
  [[noreturn]] void refuse(std::string_view key, const std::string& cause,
                           const std::string& remedy) const;

 private:
  [[nodiscard]] const Assignment* find(std::string_view key) const;
};

/// A line outside any namelist.
struct LooseLine {
  std::string text;
  std::string place;
};

struct NamelistFile {
  std::vector<LooseLine> heading;  ///< before the first namelist
  std::vector<Namelist> namelists;
  std::vector<LooseLine> trailing;  ///< between the namelists and after them
};

/// `file` is the name to give in messages.
NamelistFile parse_namelists(std::string_view text, const std::string& file);

}  // namespace lilliput::io::amber
