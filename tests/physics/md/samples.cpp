#include "tests/physics/md/samples.hpp"

#include <cmath>
#include <complex>
#include <random>
#include <set>

#include "physics/md/device/cell.hpp"

namespace lilliput::md::test {
namespace {

/// In [-1, 1), and the same with every standard library.
class Dice {
 public:
  double operator()() { return static_cast<double>(engine_()) * 0x1p-31 - 1; }
  Vector vector() { return {(*this)(), (*this)(), (*this)()}; }

 private:
  std::mt19937 engine_{2027};  // NOLINT(cert-msc51-cpp)
};

Vector lattice_point(int index, int side) {
  return Vec3<int>{index % side, index / side % side, index / (side * side)}.as<double>();
}

void push(Point& force, const Vector& more) { force = point_of(vector_of(force) + more); }

void add_pair(const Sample& sample, int i, int j, const Vector& d, double beta, bool excluded,
              Evaluation& sums) {
  const System& system = sample.system;
  const double r = std::sqrt(dot(d, d));
  const double charges = system.charges[i] * system.charges[j];
  const double coulomb = charges * (excluded ? -std::erf(beta * r) : std::erfc(beta * r)) / r;
  double force = coulomb + charges * 2 * beta / std::sqrt(pi) * std::exp(-beta * beta * r * r);
  sums.energies[Term::coulomb] += coulomb;
  if (!excluded) {
    const int kind = system.types[i] * system.lennard_jones.type_count + system.types[j];
    const double repulsion = system.lennard_jones.a[kind] / std::pow(r, 12);
    const double attraction = system.lennard_jones.b[kind] / std::pow(r, 6);
    sums.energies[Term::lennard_jones] += repulsion - attraction;
    force += 12 * repulsion - 6 * attraction;
  }
  push(sums.forces[j], d * (force / (r * r)));
  push(sums.forces[i], d * (-force / (r * r)));
}

void add_direct_sum(const Sample& sample, double cutoff, double beta, Evaluation& sums) {
  const auto edges = lattice_of(sample.state.box);
  const auto& exclusions = sample.system.exclusions;
  const std::set<std::array<int, 2>> excluded(exclusions.begin(), exclusions.end());
  for (int j = 0; j < sample.system.atom_count(); ++j) {
    for (int i = 0; i < j; ++i) {
      const Vector d = vector_of(sample.state.positions[j]) - vector_of(sample.state.positions[i]);
      // An image within half the least width has fractions within one half.
      const Vector turns = edges.inverse().combine(d);
      const Vector nearest =
          d - edges.combine(Vector{std::round(turns.x), std::round(turns.y), std::round(turns.z)});
      if (excluded.count({i, j}) != 0) {
        add_pair(sample, i, j, d, beta, true, sums);
      } else if (dot(nearest, nearest) < cutoff * cutoff) {
        add_pair(sample, i, j, nearest, beta, false, sums);
      }
    }
  }
}

void add_wave(const Sample& sample, const Vector& k, double weight, Evaluation& sums) {
  std::vector<std::complex<double>> parts;
  std::complex<double> total;
  for (int i = 0; i < sample.system.atom_count(); ++i) {
    const double phase = dot(k, vector_of(sample.state.positions[i]));
    total += parts.emplace_back(sample.system.charges[i] * std::polar(1.0, phase));
  }
  sums.energies[Term::coulomb] += weight * std::norm(total);
  for (std::size_t i = 0; i < parts.size(); ++i) {
    push(sums.forces[i], k * (2 * weight * std::imag(parts[i] * std::conj(total))));
  }
}

}  // namespace

Sample charged_fluid(const Box& box, int side, int type_count, double reach) {
  Dice dice;
  Sample sample;
  System& system = sample.system;
  sample.state.box = box;
  for (int atom = 0; atom < side * side * side; ++atom) {
    const Vector fraction = (lattice_point(atom, side) + dice.vector() * 0.15) * (reach / side);
    sample.state.positions.push_back(point_of(lattice_of(box).combine(fraction)));
    system.masses.push_back(12);
    system.charges.push_back(8 * dice());
    system.types.push_back(atom % 3 == 0 ? 0 : 1 + atom / 3 % (type_count - 1));
  }
  LennardJonesTable& table = system.lennard_jones;
  table.type_count = type_count;
  table.a.resize(Index{type_count} * type_count);
  table.b.resize(table.a.size());
  for (int i = 1; i < type_count; ++i) {
    for (int j = 1; j <= i; ++j) {
      table.a[i * type_count + j] = table.a[j * type_count + i] = 900 + 500 * dice();
      table.b[i * type_count + j] = table.b[j * type_count + i] = 60 + 30 * dice();
    }
  }
  return sample;
}

Sample water(int side, bool four_sites) {
  constexpr double spacing = 3.1;
  constexpr double charge = 0.417 * 18.2223;
  Dice dice;
  Sample sample;
  System& system = sample.system;
  sample.state.box.lengths = {side * spacing, side * spacing, side * spacing};
  system.lennard_jones = {2, {582000, 0, 0, 0}, {595, 0, 0, 0}, {}};
  const auto add_atom = [&](const Vector& at, double mass, double q, int type) {
    sample.state.positions.push_back(point_of(at));
    system.masses.push_back(mass);
    system.charges.push_back(q);
    system.types.push_back(type);
  };
  for (int molecule = 0; molecule < side * side * side; ++molecule) {
    const int first = system.atom_count();
    const Vector oxygen = lattice_point(molecule, side) * spacing;
    const Vector up = unit(dice.vector());
    const Vector across = unit(cross(up, dice.vector()));
    add_atom(oxygen, 16, four_sites ? 0 : -2 * charge, 0);
    for (const double sign : {-1, 1})
      add_atom(oxygen + up * 0.6 + across * (sign * 0.8), 1, charge, 1);
    system.constraints.push_back({{first, first + 1}, 1});
    system.constraints.push_back({{first, first + 2}, 1});
    system.constraints.push_back({{first + 1, first + 2}, 1.6});
    if (four_sites) {
      add_atom(oxygen + up * 0.15, 0, -2 * charge, 1);
      system.extra_points.push_back({first + 3, first, {first + 1, first + 2}, 0.15});
    }
    for (int j = first; j < system.atom_count(); ++j) {
      for (int i = first; i < j; ++i) system.exclusions.push_back({i, j});
    }
  }
  return sample;
}

void add_chain(Sample& sample) {
  System& system = sample.system;
  constexpr int length = 8;
  for (int j = 1; j < length; ++j) {
    system.bonds.push_back({{j - 1, j}, 3, 2.2});
    for (int i = std::max(0, j - 3); i < j; ++i) system.exclusions.push_back({i, j});
    if (j < 2) continue;
    system.angles.push_back({{j - 2, j - 1, j}, 10, 2});
    system.urey_bradleys.push_back({{j - 2, j}, 1, 4});
    if (j < 3) continue;
    system.dihedrals.push_back({{j - 3, j - 2, j - 1, j}, 0.7, 1, 0.3});
    system.dihedrals.push_back({{j - 3, j - 2, j - 1, j}, 0.2, j, pi});
    system.impropers.push_back({{j, j - 2, j - 3, j - 1}, 2, 0.4 * j});
    system.one_four_pairs.push_back({{j - 3, j}, -20, 3e4, 100});
    if (j >= 4) system.cmaps.push_back({{j - 4, j - 3, j - 2, j - 1, j}, 0});
  }
  Dice dice;
  system.cmap_grids.push_back({6, std::vector<double>(36)});
  for (double& energy : system.cmap_grids[0].energies) energy = dice();
}

ForceSettings converged(double cutoff, int points, Precision precision) {
  ForceSettings settings;
  settings.cutoff = cutoff;
  settings.dispersion_correction = false;
  settings.remove_net_force = false;
  settings.ewald_coefficient = 3.6 / cutoff;
  settings.spline_order = 8;
  settings.grid = {points, points, points};
  settings.precision = precision;
  return settings;
}

Evaluation plain_sums(const Sample& sample, double cutoff, double beta, int waves) {
  Evaluation sums;
  sums.forces.resize(sample.system.masses.size());
  add_direct_sum(sample, cutoff, beta, sums);

  const auto edges = lattice_of(sample.state.box);
  const int side = 2 * waves + 1;
  for (int index = 0; index < side * side * side / 2; ++index) {
    const Vector wave = lattice_point(index, side) - Vector{1, 1, 1} * waves;
    const Vector k = edges.inverse().project(wave) * (2 * pi);
    const double decay = std::exp(-dot(k, k) / (4 * beta * beta));
    if (decay > 1e-8) add_wave(sample, k, 4 * pi / edges.volume() * decay / dot(k, k), sums);
  }
  double net = 0;
  for (const double q : sample.system.charges) {
    net += q;
    sums.energies[Term::coulomb] -= beta / std::sqrt(pi) * q * q;
  }
  sums.energies[Term::coulomb] -= pi * net * net / (2 * beta * beta * edges.volume());
  return sums;
}

Evaluation evaluate(Sample sample, const ForceSettings& settings) {
  return Potential(sample.system, sample.state.box, settings).evaluate(sample.state.positions);
}

double relative_error(const std::vector<Point>& found, const std::vector<Point>& expected) {
  double error = 0;
  double size = 0;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    const Vector difference = vector_of(found.at(i)) - vector_of(expected[i]);
    error += dot(difference, difference);
    size += dot(vector_of(expected[i]), vector_of(expected[i]));
  }
  return std::sqrt(error / size);
}

}  // namespace lilliput::md::test
