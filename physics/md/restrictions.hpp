// Constraints as a minimisation keeps them: without masses, and of any shape.
#pragma once

#include <memory>
#include <vector>

#include "physics/md/system.hpp"
#include "physics/md/vectors.hpp"

namespace lilliput::md {

/// Each group of joined constraints is relaxed by Gauss-Seidel sweeps.
class Restrictions {
 public:
  Restrictions(const std::vector<Constraint>& constraints, int atom_count);

  /// Moves the atoms, as little as it can, to where the constraints hold.
  void satisfy(Vectors& positions) const;
  /// Takes from the forces what the constraints would cancel.
  void project(const Vectors& positions, Vectors& forces) const;

  struct Tables;

 private:
  std::shared_ptr<const Tables> tables_;
};

}  // namespace lilliput::md
