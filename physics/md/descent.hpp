// The geometry of minimisation, apart from any force field: directions, and moves that keep
// constraints. All on the host, in double precision and a fixed order.
#pragma once

#include <deque>
#include <vector>

#include "physics/md/system.hpp"

namespace lilliput::md {

/// One vector for each atom.
using Vectors = std::vector<Point>;

double dot(const Vectors& a, const Vectors& b);
/// y += factor x
void add_scaled(Vectors& y, double factor, const Vectors& x);
double longest(const Vectors& vectors);

/// Moves the atoms, as little as it can, to where the constraints hold.
void satisfy_constraints(const std::vector<Constraint>& constraints, Vectors& positions);
/// Takes from the forces what the constraints would cancel.
void remove_constrained_parts(const std::vector<Constraint>& constraints, const Vectors& positions,
                              Vectors& forces);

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
