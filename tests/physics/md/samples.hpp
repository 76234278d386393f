// Small seeded systems, and the sums that they are held against.
#pragma once

#include <cmath>
#include <vector>

#include "physics/md/potential.hpp"

namespace lilliput::md::test {

struct Sample {
  System system;
  State state;
};

/// Charged Lennard-Jones atoms on a shaken lattice of `side` cubed points that fills the fraction
/// `reach` of each edge. A third have no Lennard-Jones term, and no mixing rule gives the table.
Sample charged_fluid(const Box& box, int side, int type_count, double reach = 1);

/// Rigid waters, `side` cubed of them, at the density of the liquid.
Sample water(int side, bool four_sites);

/// Adds a chain of the first eight atoms, with every kind of bonded term.
void add_chain(Sample& sample);

/// Tight enough that the mesh adds less error than single precision.
ForceSettings converged(double cutoff, int points, Precision precision);

/// The direct-space Coulomb force over r, for unit charges.
template <class Real>
Real screened_force(Real r2, Real beta) {
  const Real r = std::sqrt(r2);
  return (std::erfc(beta * r) / r + Real(2 / std::sqrt(pi)) * beta * std::exp(-beta * beta * r2)) /
         r2;
}

/// Lennard-Jones over all pairs and images, and Ewald's own two sums.
Evaluation plain_sums(const Sample& sample, double cutoff, double beta, int waves);

Evaluation evaluate(Sample sample, const ForceSettings& settings);

/// The length of the difference over that of `expected`.
double relative_error(const std::vector<Point>& found, const std::vector<Point>& expected);

}  // namespace lilliput::md::test
