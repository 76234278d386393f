#include "io/amber/groups.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "core/error.hpp"
#include "io/amber/text.hpp"

namespace lilliput::io::amber {
namespace {

/// An atom name, atom type, tree type and residue name; * stands for any.
using Filter = std::array<std::string_view, 4>;

class GroupReader {
 public:
  GroupReader(const std::vector<LooseLine>& lines, const Labels& labels)
      : lines_(lines), labels_(labels), weights_(labels.atom_count()) {}

  std::vector<double> read() {
    while (next_ < lines_.size() && upper_case(lines_[next_].text) != "END") read_group();
    return weights_;
  }

 private:
  [[noreturn]] void refuse(const std::string& cause) const {
    throw InputError{lines_[next_ - 1].place, "in the group input, " + cause,
                     "give each group a title, a weight, lines like 'RES 1 10' or 'ATOM 5 20' and "
                     "END, or use restraintmask"};
  }

  std::string_view take_line() {
    if (next_ == lines_.size()) refuse("the last END is missing");
    return lines_[next_++].text;
  }

  void read_group() {
    // Blank lines are gone by now, so a group with a blank title starts with its weight.
    const bool titled = next_ + 1 < lines_.size() && parse_real(first_word(lines_[next_ + 1].text));
    if (titled || !parse_real(lines_[next_].text)) take_line();
    const std::string_view weight_line = take_line();
    const auto weight = parse_real(first_word(weight_line));
    if (!weight || *weight < 0) refuse(fmt::format("{} is not a weight", excerpt(weight_line)));

    filters_.clear();
    while (true) {
      const std::string_view line = take_line();
      const std::string keyword = upper_case(first_word(line));
      if (keyword == "END") return;
      if (keyword == "FIND") {
        read_filters();
      } else if (keyword == "RES" || keyword == "ATOM") {
        add_ranges(words(line), keyword == "RES", *weight);
      } else {
        refuse(fmt::format("{} is none of RES, ATOM, FIND and END", excerpt(line)));
      }
    }
  }

  static std::string_view first_word(std::string_view line) {
    return line.substr(0, line.find_first_of(" \t"));
  }

  void read_filters() {
    for (auto line = take_line(); upper_case(line) != "SEARCH"; line = take_line()) {
      const auto fields = words(line);
      if (fields.size() != 4) refuse("FIND takes atom name, atom type, tree type and residue name");
      if (fields[2] != "*" && labels_.tree_types.size() == 0)
        refuse("the prmtop has no tree types");
      filters_.push_back({fields[0], fields[1], fields[2], fields[3]});
    }
  }

  /// Pairs of first and last numbers. A negative first residue makes each residue a group of its
  /// own, which is all the same to a restraint.
  void add_ranges(const std::vector<std::string_view>& fields, bool residues, double weight) {
    const std::size_t count = residues ? labels_.residue_count() : labels_.atom_count();
    if (fields.size() == 1) refuse("a range is missing");
    for (std::size_t i = 1; i < fields.size(); i += 2) {
      const std::size_t first = number(fields[i]);
      if (first == 0 && i > 1) return;
      const std::size_t given_last = i + 1 < fields.size() ? number(fields[i + 1]) : 0;
      const std::size_t last = std::min(given_last == 0 ? first : given_last, count);
      if (first == 0 || last < first) {
        refuse(fmt::format("the range from {} is not within 1 to {}", fields[i], count));
      }
      const std::size_t begin = residues ? labels_.residue_starts[first - 1] : first - 1;
      const std::size_t end = residues ? labels_.residue_starts[last] : last;
      for (std::size_t atom = begin; atom < end; ++atom) {
        if (passes_filters(atom)) weights_[atom] = weight;
      }
    }
  }

  [[nodiscard]] std::size_t number(std::string_view field) const {
    const auto value = parse_integer(field.substr(starts_with(field, "-") ? 1 : 0));
    if (!value || *value < 0) refuse(fmt::format("{} is not a whole number", excerpt(field)));
    return static_cast<std::size_t>(*value);
  }

  [[nodiscard]] bool passes_filters(std::size_t atom) const {
    const auto passes = [&](const Filter& filter) {
      const auto fits = [&](std::size_t field, const Names& names, std::size_t index) {
        return filter[field] == "*" || filter[field] == names[index];
      };
      return fits(0, labels_.atom_names, atom) && fits(1, labels_.atom_types, atom) &&
             fits(2, labels_.tree_types, atom) &&
             fits(3, labels_.residue_names, labels_.residue_of(atom));
    };
    return filters_.empty() || std::any_of(filters_.begin(), filters_.end(), passes);
  }

  const std::vector<LooseLine>& lines_;
  const Labels& labels_;
  std::size_t next_ = 0;
  std::vector<Filter> filters_;
  std::vector<double> weights_;
};

}  // namespace

std::vector<double> group_weights(const std::vector<LooseLine>& lines, const Labels& labels) {
  return GroupReader(lines, labels).read();
}

}  // namespace lilliput::io::amber
