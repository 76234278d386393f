// The %FLAG sections of a prmtop, as arrays.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "io/amber/labels.hpp"

namespace lilliput::io::amber {

/// An index into the text of a prmtop, which must outlive it. The getters throw InputError if the
/// section is missing, or does not hold exactly `count` values of the kind asked for.
class PrmtopSections {
 public:
  PrmtopSections(std::string_view text, std::string file);

  [[nodiscard]] bool has(const std::string& flag) const { return sections_.count(flag) != 0; }
  [[nodiscard]] std::vector<std::string> flags() const;
  /// The number of values that a section holds.
  [[nodiscard]] std::size_t size(const std::string& flag) const;

  [[nodiscard]] std::vector<double> reals(const std::string& flag, std::size_t count) const;
  [[nodiscard]] std::vector<int> integers(const std::string& flag, std::size_t count) const;
  [[nodiscard]] Names names(const std::string& flag, std::size_t count) const;
  [[nodiscard]] std::string_view first_line(const std::string& flag) const;

  /// Reports a fault in a section. Without a remedy, the advice is to make the file again.
  [[noreturn]] void refuse(const std::string& flag, const std::string& cause,
                           const std::string& remedy = {}) const;

 private:
  struct Section {
    std::string_view body;
    std::int64_t flag_line = 0;
    std::int64_t lines_before_body = 0;
    std::size_t per_line = 0;
    std::size_t width = 0;
  };

  [[nodiscard]] const Section& section(const std::string& flag) const;
  void check_size(const std::string& flag, std::size_t found, std::size_t count) const;
  template <class Number, class Parse>
  std::vector<Number> numbers(const std::string& flag, std::size_t count, Parse parse) const;

  std::string file_;
  std::map<std::string, Section> sections_;
};

}  // namespace lilliput::io::amber
