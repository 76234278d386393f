#include "io/amber/wrapping.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace lilliput::io::amber {
namespace {

md::Point cartesian(const md::Point& fractions, const md::Edges& edges) {
  md::Point point{};
  for (int edge = 0; edge < 3; ++edge) {
    for (int axis = 0; axis < 3; ++axis) point[axis] += fractions[edge] * edges[edge][axis];
  }
  return point;
}

md::Point fractional(const md::Point& point, const md::Edges& edges) {
  const double c = point[2] / edges[2][2];
  const double b = (point[1] - c * edges[2][1]) / edges[1][1];
  return {(point[0] - b * edges[1][0] - c * edges[2][0]) / edges[0][0], b, c};
}

bool is_truncated_octahedron(const md::Box& box) {
  return std::all_of(box.angles.begin(), box.angles.end(),
                     [](double angle) { return std::abs(angle - 109.4712) < 0.01; });
}

/// How many of each edge bring a point home.
md::Point whole_edges_home(const md::Point& fractions, const md::Edges& edges, bool compact) {
  const md::Point home{-std::floor(fractions[0]), -std::floor(fractions[1]),
                       -std::floor(fractions[2])};
  if (!compact) return home;
  md::Point best = home;
  double least = std::numeric_limits<double>::infinity();
  for (int neighbour = 0; neighbour < 27; ++neighbour) {
    const std::array<int, 3> step{neighbour % 3 - 1, neighbour / 3 % 3 - 1, neighbour / 9 - 1};
    const md::Point trial{home[0] + step[0], home[1] + step[1], home[2] + step[2]};
    const auto from_middle = [&](int edge) { return fractions[edge] + trial[edge] - 0.5; };
    const auto [x, y, z] = cartesian({from_middle(0), from_middle(1), from_middle(2)}, edges);
    if (const double squared = x * x + y * y + z * z; squared < least) {
      least = squared;
      best = trial;
    }
  }
  return best;
}

}  // namespace

Wrapping::Wrapping(const md::System& system)
    : molecule_of_atom_(md::molecule_of_each_atom(system)) {
  sizes_.resize(*std::max_element(molecule_of_atom_.begin(), molecule_of_atom_.end()) + 1);
  for (const int molecule : molecule_of_atom_) ++sizes_[molecule];
  restrained_.resize(sizes_.size());
  for (const int atom : md::atoms_in_restraints(system)) {
    restrained_[molecule_of_atom_[atom]] = true;
  }
}

void Wrapping::apply(std::vector<md::Point>& positions, const md::Box& box) const {
  std::vector<md::Point> centres(sizes_.size());
  for (std::size_t atom = 0; atom < positions.size(); ++atom) {
    const int molecule = molecule_of_atom_[atom];
    for (int axis = 0; axis < 3; ++axis) {
      centres[molecule][axis] += positions[atom][axis] / sizes_[molecule];
    }
  }
  const md::Edges edges = md::edges_of(box);
  const bool compact = is_truncated_octahedron(box);
  std::vector<md::Point> shifts(sizes_.size());
  for (std::size_t molecule = 0; molecule < shifts.size(); ++molecule) {
    if (restrained_[molecule]) continue;
    const md::Point fractions = fractional(centres[molecule], edges);
    shifts[molecule] = cartesian(whole_edges_home(fractions, edges, compact), edges);
  }
  for (std::size_t atom = 0; atom < positions.size(); ++atom) {
    for (int axis = 0; axis < 3; ++axis)
      positions[atom][axis] += shifts[molecule_of_atom_[atom]][axis];
  }
}

}  // namespace lilliput::io::amber
