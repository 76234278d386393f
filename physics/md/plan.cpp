#include "physics/md/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/error.hpp"
#include "physics/md/mesh/fourier.hpp"
#include "physics/md/motion/groups.hpp"
#include "physics/md/pairs/model.hpp"
#include "platforms/math.hpp"

namespace lilliput::md {
namespace {

constexpr int most_atoms = 15'000'000;
constexpr double most_mesh_points = 1e9;

/// Solves erfc(beta cutoff) / cutoff = tolerance.
double ewald_coefficient(double cutoff, double tolerance) {
  double low = 0;
  double high = 10 / cutoff;
  for (int halving = 0; halving < 60; ++halving) {
    const double beta = (low + high) / 2;
    (std::erfc(beta * cutoff) / cutoff > tolerance ? low : high) = beta;
  }
  return high;
}

/// The least even product of 2, 3 and 5 that is `least` or more.
int fast_size(double least) {
  int size = 2 * static_cast<int>(std::ceil(std::max(least, 8.0) / 2));
  while (!has_small_factors(size, 5)) size += 2;
  return size;
}

void check_sizes(const System& system, const Box& box, const ForceSettings& settings) {
  if (system.atom_count() > most_atoms) {
    throw InputError{"topology",
                     fmt::format("{} atoms are more than the {} that one device takes",
                                 system.atom_count(), most_atoms),
                     "simulate a smaller system"};
  }
  const double width = narrowest_width(box);
  if (!(width > 2 * settings.cutoff)) {
    throw InputError{"mdin, cut",
                     fmt::format("cut = {:g} A is not under half the width of the box, {:.3f} A",
                                 settings.cutoff, width),
                     "lower cut, or use a larger box"};
  }
}

std::array<int, 3> choose_grid(const Box& box, const ForceSettings& settings, double beta) {
  // Amber's mesh is 1 A fine. One that serves a longer cutoff's wider Gaussians as well is coarser,
  // but its error would then be more than Amber's at that cutoff.
  const double spacing = std::min(1.0, 0.4 / beta);
  std::array<double, 3> sizes{};
  for (int axis = 0; axis < 3; ++axis) {
    sizes[axis] = settings.grid ? (*settings.grid)[axis] : box.lengths[axis] / spacing;
  }
  if (!(sizes[0] * sizes[1] * sizes[2] <= most_mesh_points)) {
    throw InputError{"mdin, nfft1",
                     fmt::format("a mesh of {:.0f} x {:.0f} x {:.0f} points is more than {:g}",
                                 sizes[0], sizes[1], sizes[2], most_mesh_points),
                     "check the box, or set a coarser mesh in &ewald"};
  }
  if (!settings.grid) return {fast_size(sizes[0]), fast_size(sizes[1]), fast_size(sizes[2])};
  if (*std::min_element(sizes.begin(), sizes.end()) < 8) {
    throw InputError{"mdin, nfft1", "the mesh has fewer than 8 points along an edge",
                     "raise nfft1, nfft2 and nfft3, or remove them"};
  }
  return *settings.grid;
}

}  // namespace

Plan choose_plan(const System& system, const Box& box, const ForceSettings& settings) {
  check_sizes(system, box, settings);
  Plan plan;
  plan.ewald_coefficient = settings.ewald_coefficient.value_or(
      ewald_coefficient(settings.cutoff, settings.direct_sum_tolerance.value_or(1e-5)));
  if (settings.direct_space == DirectSpace::polynomial &&
      plan.ewald_coefficient * settings.cutoff > polynomial_reach) {
    throw InputError{"--direct-space",
                     "the polynomial is not accurate enough for so small a dsum_tol",
                     "use the table, or leave the choice to the program"};
  }
  plan.spline_order = settings.spline_order.value_or(4);
  plan.grid = choose_grid(box, settings, plan.ewald_coefficient);
  plan.list_radius = settings.cutoff + std::min(1.5, settings.cutoff / 2);
  plan.net_charge = std::accumulate(system.charges.begin(), system.charges.end(), 0.0);

  const double word = settings.precision == Precision::full ? 8 : 4;
  const double per_atom = 295 + 12 * word + list_capacity(plan.list_radius);
  plan.device_bytes = static_cast<std::size_t>(
      per_atom * system.atom_count() + 3 * word * plan.grid[0] * plan.grid[1] * plan.grid[2]);
  return plan;
}

Plan make_plan(const System& system, const Box& box, const ForceSettings& settings) {
  [[maybe_unused]] const Groups solvable(system);
  return choose_plan(system, box, settings);
}

int list_capacity(double radius) {
  const double reach = radius + 2.5;
  const double half_shell = 2 * pi / 3 * reach * reach * reach;
  return round_up(static_cast<int>(2.2 * liquid_density * half_shell), 32);
}

long degrees_of_freedom(const System& system, const DynamicsSettings& settings) {
  const long atoms = std::count_if(system.masses.begin(), system.masses.end(),
                                   [](double mass) { return mass > 0; });
  const long fixed =
      static_cast<long>(system.constraints.size()) + (momentum_interval(settings) > 0 ? 3 : 0);
  return std::max(3 * atoms - fixed, 1L);
}

}  // namespace lilliput::md
