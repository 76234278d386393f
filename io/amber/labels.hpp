// What a prmtop calls its atoms and residues. Masks and messages need these; the physics does not.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "io/amber/text.hpp"

namespace lilliput::io::amber {

/// Names of one width, end to end: ten million of them take 40 MB.
struct Names {
  std::string characters;
  std::size_t width = 4;

  [[nodiscard]] std::size_t size() const { return characters.size() / width; }
  std::string_view operator[](std::size_t index) const {
    return trim(std::string_view(characters).substr(index * width, width));
  }
  void push_back(std::string_view name) {
    characters.append(name.substr(0, width)).append(width - std::min(width, name.size()), ' ');
  }
};

struct Labels {
  Names atom_names;
  Names atom_types;
  Names tree_types;  ///< M, S, B, 3 or E: an atom's place in its residue's tree; may be empty
  Names residue_names;
  /// The first atom of each residue, from 0, and then the number of atoms.
  std::vector<std::size_t> residue_starts;
  std::vector<int> atomic_numbers;  ///< empty in old files

  [[nodiscard]] std::size_t atom_count() const { return atom_names.size(); }
  [[nodiscard]] std::size_t residue_count() const { return residue_names.size(); }
  [[nodiscard]] std::size_t residue_of(std::size_t atom) const {
    const auto next = std::upper_bound(residue_starts.begin(), residue_starts.end(), atom);
    return static_cast<std::size_t>(next - residue_starts.begin()) - 1;
  }
};

}  // namespace lilliput::io::amber
