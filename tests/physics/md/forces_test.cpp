#include <algorithm>
#include <catch2/catch.hpp>
#include <cmath>

#include "physics/md/device/vector.hpp"
#include "tests/physics/md/samples.hpp"

namespace lilliput::md::test {
namespace {

const Box skewed{{12.5, 13, 13.5}, {75, 110, 80}};

TEST_CASE("PME gives the Madelung energy of rock salt", "[md][pme]") {
  constexpr double madelung = 1.7475645946;
  constexpr double charge = 18.2223;
  constexpr double spacing = 2.82;
  Sample crystal;
  crystal.system.lennard_jones = {1, {0}, {0}, {}};
  crystal.state.box.lengths = {4 * spacing, 4 * spacing, 4 * spacing};
  for (int ion = 0; ion < 64; ++ion) {
    const Vec3<int> at{ion % 4, ion / 4 % 4, ion / 16};
    crystal.state.positions.push_back(point_of(at.as<double>() * spacing));
    crystal.system.charges.push_back((at.x + at.y + at.z) % 2 == 0 ? charge : -charge);
    crystal.system.masses.push_back(30);
    crystal.system.types.push_back(0);
  }
  const Precision precision = GENERATE(Precision::mixed, Precision::full);
  CHECK(evaluate(crystal, converged(5.5, 24, precision)).energies.total() ==
        Approx(-32 * madelung * charge * charge / spacing).epsilon(5e-6));
}

TEST_CASE("Forces and energies are Ewald's in a small skewed box", "[md][pme]") {
  Sample sample = charged_fluid(skewed, 4, 4);
  sample.system.exclusions = {{0, 1}, {1, 5}, {2, 3}};
  sample.system.exclusions.push_back({21, 42});  // beyond the cutoff, in every image
  const Precision precision = GENERATE(Precision::mixed, Precision::full);
  const Evaluation expected = plain_sums(sample, 5, 0.72, 12);
  const Evaluation found = evaluate(sample, converged(5, 36, precision));
  CHECK(relative_error(found.forces, expected.forces) < 2e-5);
  CHECK(found.energies[Term::coulomb] == Approx(expected.energies[Term::coulomb]).margin(2e-3));
  CHECK(found.energies[Term::lennard_jones] ==
        Approx(expected.energies[Term::lennard_jones]).epsilon(1e-6));
}

void check_pairs(Sample sample, double cutoff) {
  std::fill(sample.system.charges.begin(), sample.system.charges.end(), 0);
  for (int atom = 0; atom + 2 < sample.system.atom_count(); atom += 5) {
    sample.system.exclusions.push_back({atom, atom + 2});
  }
  // With attraction alone, a missed pair at the cutoff is not lost among the close ones.
  std::fill(sample.system.lennard_jones.a.begin(), sample.system.lennard_jones.a.end(), 0);
  ForceSettings settings;
  settings.cutoff = cutoff;
  settings.dispersion_correction = false;
  settings.grid = {8, 8, 8};
  const Evaluation expected = plain_sums(sample, cutoff, 1, 0);
  const Evaluation found = evaluate(sample, settings);
  CHECK(relative_error(found.forces, expected.forces) < 5e-6);
  CHECK(found.energies.total() == Approx(expected.energies.total()).epsilon(1e-6));
}

TEST_CASE("The search finds every pair once", "[md][search]") {
  SECTION("in boxes barely two cutoffs wide, of any skew") {
    const Box box =
        GENERATE(Box{{10.1, 10.1, 14}}, Box{{12.5, 12.5, 12.5}, {109.47, 109.47, 109.47}},
                 Box{{18, 27, 25}, {50, 45, 40}}, skewed);
    check_pairs(charged_fluid(box, 6, 3), 5);
  }
  SECTION("with hundreds of types") { check_pairs(charged_fluid(skewed, 7, 200), 5); }
  SECTION("in a droplet at a corner of a large box") {
    check_pairs(charged_fluid({{300, 200, 250}}, 6, 3, 0.05), 8);
  }
  SECTION("in a crowd that overflows the first lists") {
    check_pairs(charged_fluid({{30, 30, 30}}, 9, 3, 0.33), 5.5);
  }
  SECTION("far from home") {
    Sample sample = charged_fluid({{12, 12, 12}}, 5, 3);
    for (Point& position : sample.state.positions) position[1] -= 40000;
    check_pairs(sample, 5);
  }
}

/// The energy's slope as every atom moves along a direction of its own.
void check_gradient(const Sample& sample, const ForceSettings& settings) {
  Potential potential(sample.system, sample.state.box, settings);
  std::vector<Point> start = sample.state.positions;
  const std::vector<Point> forces = potential.evaluate(start).forces;
  constexpr double step = 1e-4;
  for (const int atom : {0, 1, 2, 4, 6}) {
    if (sample.system.masses[atom] == 0) continue;
    const Vector direction = unit(Vector{1.0 + atom, -2, 3.0 - atom});
    const auto energy = [&](double distance) {
      std::vector<Point> moved = start;
      moved[atom] = point_of(vector_of(start[atom]) + direction * distance);
      return potential.evaluate(moved).energies.total();
    };
    CHECK(dot(vector_of(forces[atom]), direction) ==
          Approx((energy(-step) - energy(step)) / (2 * step)).margin(5e-3));
  }
}

ForceSettings coarse(double cutoff, Precision precision) {
  ForceSettings settings;
  settings.cutoff = cutoff;
  settings.remove_net_force = false;
  settings.precision = precision;
  return settings;
}

Sample chain_in_fluid() {
  Sample sample = charged_fluid(skewed, 3, 4, 0.7);
  add_chain(sample);
  return sample;
}

TEST_CASE("Forces are the gradient of the energy", "[md][gradient]") {
  ForceSettings settings = coarse(5, Precision::full);
  SECTION("for every bonded term") { check_gradient(chain_in_fluid(), settings); }
  SECTION("with the force switch and the r^-4 term") {
    Sample sample = charged_fluid(skewed, 3, 4, 0.7);
    sample.system.lennard_jones.c = sample.system.lennard_jones.b;
    settings.switch_start = 3.5;
    settings.spline_order = 5;
    check_gradient(sample, settings);
  }
  SECTION("through extra points") { check_gradient(water(3, true), coarse(4.5, Precision::full)); }
}

TEST_CASE("Mixed precision follows double precision", "[md][precision]") {
  Sample sample = chain_in_fluid();
  ForceSettings settings = coarse(5, Precision::full);
  settings.ewald_coefficient = 0.55;
  if (GENERATE(false, true)) {
    sample.system.lennard_jones.c = sample.system.lennard_jones.b;
    settings.switch_start = 3.5;
  }
  const Evaluation expected = evaluate(sample, settings);
  settings.precision = Precision::mixed;
  settings.direct_space =
      GENERATE(DirectSpace::automatic, DirectSpace::polynomial, DirectSpace::table);
  const Evaluation found = evaluate(sample, settings);
  CHECK(relative_error(found.forces, expected.forces) < 5e-6);
  for (int term = 0; term < term_count; ++term) {
    CHECK(found.energies.terms[term] == Approx(expected.energies.terms[term]).margin(1e-3));
  }
}

TEST_CASE("Meshes of any size give the same sums", "[md][pme]") {
  // Large primes have no butterfly. So small a beta converges on any of these.
  const Sample sample = charged_fluid(skewed, 3, 3);
  ForceSettings settings = converged(5, 10, Precision::mixed);
  settings.ewald_coefficient = 0.2;
  const Evaluation expected = evaluate(sample, settings);
  settings.grid = GENERATE(std::array{14, 15, 11}, std::array{9, 32, 10}, std::array{16, 18, 21},
                           std::array{13, 22, 17}, std::array{33, 11, 9});
  const Evaluation found = evaluate(sample, settings);
  CHECK(found.energies[Term::coulomb] == Approx(expected.energies[Term::coulomb]).margin(2e-3));
  CHECK(relative_error(found.forces, expected.forces) < 1e-5);
}

TEST_CASE("A mesh keeps nothing from one evaluation to the next", "[md][pme]") {
  Sample sample = charged_fluid(skewed, 3, 3);
  ForceSettings settings = coarse(5, Precision::mixed);
  // Planes that end inside a pack of each width.
  settings.grid = GENERATE(std::array{10, 9, 10}, std::array{12, 10, 10}, std::array{10, 9, 9});
  Potential potential(sample.system, sample.state.box, settings);
  const Evaluation first = potential.evaluate(sample.state.positions);
  for (int again = 0; again < 3; ++again) {
    CHECK(potential.evaluate(sample.state.positions).forces == first.forces);
  }
}

TEST_CASE("The virial is the energy's slope as the molecules move apart", "[md][virial]") {
  const Sample sample = water(3, false);
  const int axis = GENERATE(0, 2);
  ForceSettings settings = coarse(4.5, Precision::full);
  settings.grid = {10, 10, 10};
  settings.dispersion_correction = false;
  const auto energy = [&](double strain) {
    Sample stretched = sample;
    stretched.state.box.lengths[axis] *= 1 + strain;
    for (int atom = 0; atom < sample.system.atom_count(); ++atom) {
      const Point* const molecule = &sample.state.positions[atom - atom % 3];
      stretched.state.positions[atom][axis] +=
          strain * (16 * molecule[0][axis] + molecule[1][axis] + molecule[2][axis]) / 18;
    }
    return evaluate(stretched, settings).energies.total();
  };
  CHECK(2 * evaluate(sample, settings).virial[axis] ==
        Approx((energy(1e-5) - energy(-1e-5)) / 2e-5).margin(0.05));
}

TEST_CASE("A clash gives finite forces that push the atoms apart", "[md][clash]") {
  Sample sample = water(3, false);
  sample.state.positions[3] = point_of(vector_of(sample.state.positions[0]) + Vector{0.01, 0, 0});
  const Evaluation found = evaluate(sample, coarse(4.5, Precision::mixed));
  CHECK(found.energies[Term::lennard_jones] > 1e7);
  CHECK(found.forces[3][0] > 1e5);
  CHECK(found.forces[0][0] < -1e5);
}

}  // namespace
}  // namespace lilliput::md::test
