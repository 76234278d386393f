// The directions of minimisation, apart from any force field.
#pragma once

#include <deque>

#include "physics/md/vectors.hpp"

namespace lilliput::md {

/// The inverse Hessian as the last few moves show it: L-BFGS (Nocedal, 1980).
class Curvature {
 public:
  /// `force_drop` is the force before the move less that after it.
  void learn(Vectors move, Vectors force_drop);
  /// Keeps only the overall scale, so that the next step is one of steepest descent.
  void forget() { moves_.clear(); }

  /// The move to where the forces would vanish.
  [[nodiscard]] Vectors step(Vectors forces) const;

 private:
  struct Move {
    Vectors move, force_drop;
    double product;
  };
  std::deque<Move> moves_;    ///< the latest first
  double compliance_ = 1e-3;  ///< A^2 mol/kcal; at first, that of a bond
};

}  // namespace lilliput::md
