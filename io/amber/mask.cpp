#include "io/amber/mask.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>

#include "core/error.hpp"
#include "io/amber/text.hpp"

namespace lilliput::io::amber {
namespace {

using Selection = std::vector<bool>;

constexpr std::string_view element_symbols =
    "H He Li Be B C N O F Ne Na Mg Al Si P S Cl Ar K Ca Sc Ti V Cr Mn Fe Co Ni Cu Zn Ga Ge As Se "
    "Br Kr Rb Sr Y Zr Nb Mo Tc Ru Rh Pd Ag Cd In Sn Sb Te I Xe Cs Ba La Ce Pr Nd Pm Sm Eu Gd Tb Dy "
    "Ho Er Tm Yb Lu Hf Ta W Re Os Ir Pt Au Hg Tl Pb Bi Po At Rn Fr Ra Ac Th Pa U Np Pu";

template <class Operation>
Selection combine(Selection left, const Selection& right, Operation operation) {
  std::transform(left.begin(), left.end(), right.begin(), left.begin(), operation);
  return left;
}

/// Recursive descent; from loosest to tightest the operators are |, &, ! and distance.
class MaskParser {
 public:
  MaskParser(std::string_view mask, const std::string& place, const Labels& labels,
             const std::vector<md::Point>& positions, std::vector<std::string>& warnings)
      : mask_(mask),
        rest_(trim(mask)),
        place_(place),
        labels_(labels),
        positions_(positions),
        warnings_(warnings) {}

  Selection parse() {
    Selection selected = either(0);
    if (!rest_.empty()) refuse("& or | is missing");
    return selected;
  }

 private:
  [[noreturn]] void refuse(const std::string& cause) const {
    throw InputError{place_,
                     fmt::format("in the mask {}, {} {}", excerpt(mask_), cause,
                                 rest_.empty() ? "at the end" : "before " + excerpt(rest_)),
                     "write masks like ':1-10,15', '@CA,C,N' or '!(:WAT | @H=)'"};
  }

  bool accept(char symbol) {
    if (rest_.empty() || rest_[0] != symbol) return false;
    rest_ = trim(rest_.substr(1));
    return true;
  }

  std::string_view take_word() {
    const std::string_view word = rest_.substr(0, rest_.find_first_of(" \t\r\n,:@&|!()<>"));
    rest_ = trim(rest_.substr(word.size()));
    return word;
  }

  Selection either(int depth) {
    Selection selected = both(depth);
    while (accept('|')) selected = combine(selected, both(depth), std::logical_or<>());
    return selected;
  }

  Selection both(int depth) {
    Selection selected = operand(depth);
    while (accept('&')) selected = combine(selected, operand(depth), std::logical_and<>());
    return selected;
  }

  Selection operand(int depth) {
    constexpr int deepest = 100;
    if (depth > deepest) refuse("brackets are nested too deeply");
    Selection selected;
    if (accept('!')) {
      selected = operand(depth + 1);
      selected.flip();
      return selected;
    }
    if (accept('(')) {
      selected = either(depth + 1);
      if (!accept(')')) refuse("a ) is missing");
    } else {
      selected = residues_and_atoms();
    }
    if (accept('<')) return by_distance(selected, true);
    return accept('>') ? by_distance(selected, false) : selected;
  }

  Selection residues_and_atoms() {
    if (accept('*')) return Selection(labels_.atom_count(), true);
    if (accept('@')) return atoms();
    if (!accept(':')) refuse("a selection that starts with : or @ is missing");
    const Selection selected = atoms_of(list(labels_.residue_names, true));
    return accept('@') ? combine(selected, atoms(), std::logical_and<>()) : selected;
  }

  Selection atoms() {
    if (accept('%')) return list(labels_.atom_types, false);
    return accept('/') ? list(elements(), false) : list(labels_.atom_names, true);
  }

  [[nodiscard]] Names elements() const {
    if (labels_.atomic_numbers.empty()) refuse("@/ needs the prmtop's ATOMIC_NUMBER section");
    const auto symbols = words(element_symbols);
    Names names;
    for (const int number : labels_.atomic_numbers) {
      const auto index = static_cast<std::size_t>(number) - 1;
      names.push_back(index < symbols.size() ? symbols[index] : "");
    }
    return names;
  }

  /// Either names, or numbers and ranges, which may reach past the last item. In sander and pmemd
  /// one name makes all of a list names, although cpptraj lets the two be mixed.
  Selection list(const Names& names, bool numbered) {
    std::vector<std::string_view> items;
    do {
      items.push_back(take_word());
      if (items.back().empty()) refuse("a name or number is missing");
      if (starts_with(items.back(), "/")) refuse("chains (:/) are not supported");
    } while (accept(','));
    const auto is_number = [numbered](std::string_view item) {
      return numbered && item.find_first_not_of("0123456789-") == std::string_view::npos;
    };
    const bool all_numbers = std::all_of(items.begin(), items.end(), is_number);

    Selection selected(names.size());
    for (const std::string_view item : items) {
      if (all_numbers) {
        add_range(item, selected);
        continue;
      }
      if (is_number(item)) {
        warnings_.push_back(fmt::format(
            "{}: as in sander, {} in the mask {} is taken for a name, because its list has names; "
            "to select by both, join two lists with |",
            place_, item, excerpt(mask_)));
      }
      for (std::size_t i = 0; i < names.size(); ++i) {
        if (matches_pattern(item, names[i])) selected[i] = true;
      }
    }
    return selected;
  }

  void add_range(std::string_view item, Selection& selected) const {
    const std::size_t dash = item.find('-');
    const auto first = parse_integer(item.substr(0, dash));
    const auto last = dash == std::string_view::npos ? first : parse_integer(item.substr(dash + 1));
    if (!first || !last || *first < 1 || *last < *first) {
      refuse(fmt::format("{} is not a rising range of numbers from 1", excerpt(item)));
    }
    const auto size = static_cast<std::int64_t>(selected.size());
    std::fill(selected.begin() + std::min(*first - 1, size),
              selected.begin() + std::min(*last, size), true);
  }

  [[nodiscard]] Selection atoms_of(const Selection& residues) const {
    Selection selected(labels_.atom_count());
    for (std::size_t residue = 0; residue < residues.size(); ++residue) {
      const auto& starts = labels_.residue_starts;
      for (std::size_t atom = starts[residue]; atom < starts[residue + 1]; ++atom) {
        selected[atom] = residues[residue];
      }
    }
    return selected;
  }

  Selection by_distance(const Selection& centres, bool within) {
    const bool whole_residues = accept(':');
    if (!whole_residues && !accept('@')) refuse("the : or @ of a distance is missing");
    const auto distance = parse_real(take_word());
    if (!distance) refuse("a distance is missing");
    Selection near = atoms_near(centres, *distance);
    if (whole_residues) {
      Selection residues(labels_.residue_count());
      for (std::size_t atom = 0; atom < near.size(); ++atom) {
        if (near[atom]) residues[labels_.residue_of(atom)] = true;
      }
      near = atoms_of(residues);
    }
    if (!within) near.flip();
    return near;
  }

  [[nodiscard]] Selection atoms_near(const Selection& centres, double distance) const {
    std::vector<md::Point> sorted;  // by x, so that only a slab of them is tried for each atom
    for (std::size_t atom = 0; atom < centres.size(); ++atom) {
      if (centres[atom]) sorted.push_back(positions_[atom]);
    }
    std::sort(sorted.begin(), sorted.end());
    Selection near(centres.size());
    for (std::size_t atom = 0; atom < near.size(); ++atom) {
      const md::Point& p = positions_[atom];
      auto q = std::lower_bound(sorted.begin(), sorted.end(), md::Point{p[0] - distance, 0, 0});
      for (; q != sorted.end() && (*q)[0] < p[0] + distance && !near[atom]; ++q) {
        near[atom] = std::hypot(p[0] - (*q)[0], p[1] - (*q)[1], p[2] - (*q)[2]) < distance;
      }
    }
    return near;
  }

  std::string_view mask_;
  std::string_view rest_;
  const std::string& place_;
  const Labels& labels_;
  const std::vector<md::Point>& positions_;
  std::vector<std::string>& warnings_;
};

}  // namespace

bool matches_pattern(std::string_view pattern, std::string_view name) {
  // On a mismatch, the last wildcard takes one more character and matching resumes after it.
  std::size_t p = 0;
  std::size_t n = 0;
  std::size_t resume_p = 0;
  std::size_t resume_n = 0;
  while (p < pattern.size() || n < name.size()) {
    const bool more = p < pattern.size();
    const std::size_t escape = more && pattern[p] == '\\' && p + 1 < pattern.size() ? 1 : 0;
    if (more && (pattern[p] == '*' || pattern[p] == '=')) {
      resume_p = ++p;
      resume_n = n;
    } else if (more && n < name.size() && (pattern[p] == '?' || pattern[p + escape] == name[n])) {
      p += 1 + escape;
      ++n;
    } else if (resume_p != 0 && resume_n < name.size()) {
      p = resume_p;
      n = ++resume_n;
    } else {
      return false;
    }
  }
  return true;
}

std::vector<bool> select_atoms(std::string_view mask, const std::string& place,
                               const Labels& labels, const std::vector<md::Point>& positions,
                               std::vector<std::string>& warnings) {
  return MaskParser(mask, place, labels, positions, warnings).parse();
}

}  // namespace lilliput::io::amber
