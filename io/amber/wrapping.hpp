// iwrap = 1: written coordinates are brought back into the periodic cell.
#pragma once

#include <vector>

#include "physics/md/system.hpp"

namespace lilliput::io::amber {

class Wrapping {
 public:
  explicit Wrapping(const md::System& system);

  /// Moves each molecule by whole edges until its centre is in the cell; in a truncated
  /// octahedron, until it is nearest to the cell's middle. Restrained molecules stay where they
  /// are, since restraints know no periodic images and the next run would feel the jump.
  void apply(std::vector<md::Point>& positions, const md::Box& box) const;

 private:
  std::vector<int> molecule_of_atom_;
  std::vector<int> sizes_;
  std::vector<bool> restrained_;
};

}  // namespace lilliput::io::amber
