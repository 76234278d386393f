#include "physics/md/descent.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace lilliput::md {
namespace {

double dot(const Point& a, const Point& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

Point across(const Constraint& constraint, const Vectors& vectors) {
  const Point& a = vectors[constraint.atoms[0]];
  const Point& b = vectors[constraint.atoms[1]];
  return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}

/// Gauss-Seidel sweeps. `excess(constraint, bond)` is how many bonds too long the difference of the
/// two atoms' `vectors` is; each atom gives up half of that. A constraint is swept again only if
/// one of its atoms has moved.
template <class Excess>
void relax(const std::vector<Constraint>& constraints, const Vectors& positions, Vectors& vectors,
           double tolerance, Excess excess) {
  constexpr int most_sweeps = 500;
  if (constraints.empty()) return;
  std::vector<int> moved_in(vectors.size(), 0);
  bool moving = true;
  for (int sweep = 1; moving && sweep <= most_sweeps; ++sweep) {
    moving = false;
    for (const Constraint& constraint : constraints) {
      const auto [i, j] = constraint.atoms;
      if (std::max(moved_in[i], moved_in[j]) < sweep - 1) continue;
      const Point bond = across(constraint, positions);
      const double amount = excess(constraint, bond);
      if (!(std::abs(amount) > tolerance)) continue;
      for (int axis = 0; axis < 3; ++axis) {
        vectors[i][axis] -= amount / 2 * bond[axis];
        vectors[j][axis] += amount / 2 * bond[axis];
      }
      moved_in[i] = moved_in[j] = sweep;
      moving = true;
    }
  }
}

}  // namespace

double dot(const Vectors& a, const Vectors& b) {
  Point sums{};
  for (std::size_t atom = 0; atom < a.size(); ++atom) {
    for (int axis = 0; axis < 3; ++axis) sums[axis] += a[atom][axis] * b[atom][axis];
  }
  return sums[0] + sums[1] + sums[2];
}

void add_scaled(Vectors& y, double factor, const Vectors& x) {
  for (std::size_t atom = 0; atom < y.size(); ++atom) {
    for (int axis = 0; axis < 3; ++axis) y[atom][axis] += factor * x[atom][axis];
  }
}

double longest(const Vectors& vectors) {
  double squared = 0;
  for (const Point& each : vectors) squared = std::max(squared, dot(each, each));
  return std::sqrt(squared);
}

void satisfy_constraints(const std::vector<Constraint>& constraints, Vectors& positions) {
  relax(constraints, positions, positions, 1e-8,
        [](const Constraint& constraint, const Point& bond) {
          return 1 - constraint.length / std::sqrt(dot(bond, bond));
        });
}

void remove_constrained_parts(const std::vector<Constraint>& constraints, const Vectors& positions,
                              Vectors& forces) {
  relax(constraints, positions, forces, 1e-5, [&](const Constraint& constraint, const Point& bond) {
    return dot(across(constraint, forces), bond) / dot(bond, bond);
  });
}

void Curvature::learn(Vectors move, Vectors force_drop) {
  constexpr std::size_t memory = 6;
  const double product = dot(move, force_drop);
  if (!(product > 0)) {  // the surface bends down here, so a longer step will do
    compliance_ = std::min(2 * compliance_, 1.0);
    return;
  }
  compliance_ = product / dot(force_drop, force_drop);
  moves_.push_front({std::move(move), std::move(force_drop), product});
  if (moves_.size() > memory) moves_.pop_back();
}

Vectors Curvature::step(Vectors forces) const {
  std::vector<double> shares;
  for (const Move& each : moves_) {
    shares.push_back(dot(each.move, forces) / each.product);
    add_scaled(forces, -shares.back(), each.force_drop);
  }
  Vectors step(forces.size());
  add_scaled(step, compliance_, forces);
  for (std::size_t i = moves_.size(); i-- > 0;) {
    const Move& each = moves_[i];
    add_scaled(step, shares[i] - dot(each.force_drop, step) / each.product, each.move);
  }
  return step;
}

}  // namespace lilliput::md
