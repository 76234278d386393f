#include "physics/md/motion/leapfrog.hpp"

#include <algorithm>
#include <numeric>

#include "physics/md/engine.hpp"
#include "physics/md/motion/constraints.hpp"
#include "physics/md/units.hpp"

namespace lilliput::md {

namespace {

/// Calls `work(atoms, bisector)` for each four-site water, whose extra point is atoms[3].
template <class Real, class Work>
void for_each_extra_point(const Exec& exec, const Motion<Real>& motion, const Work& work) {
  for_each(
      exec, "md::leapfrog::extra_points", Index{motion.tile_count} * Tile::width,
      KOKKOS_LAMBDA(Index index) {
        const Tile tile = motion.tiles[index / Tile::width];
        const int* const members = motion.tile_atoms + tile.first_atom + index % Tile::width;
        if (tile.kind != Tile::Kind::water || tile.members < 4 || members[0] < 0) return;
        int atoms[4];
        Vector at[4];
        for (int k = 0; k < 4; ++k) {
          atoms[k] = members[Index{k} * Tile::width];
          at[k] = xyz(motion.atoms.positions[atoms[k]]);
        }
        work(atoms, Bisector<double>(at, motion.shapes[tile.parameters].extra_distance));
      });
}

}  // namespace

template <class Real>
Leapfrog<Real>::Leapfrog(const Exec& exec, const System& system, const Groups& groups,
                         const DynamicsSettings& settings, const Atoms<Real>& atoms,
                         const Targets* targets)
    : owner_(exec) {
  motion_.atoms = atoms;
  motion_.tile_count = static_cast<int>(groups.tiles.size());
  motion_.tiles = owner_.upload(groups.tiles);
  motion_.tile_atoms = owner_.upload(groups.atoms);
  motion_.shapes = owner_.upload(groups.shapes);
  motion_.lengths2 = owner_.upload(groups.lengths2);

  const bool langevin = settings.temperature.thermostat == Thermostat::langevin;
  motion_.time_step = settings.time_step * time_units_per_ps;
  motion_.inverse_step = 1 / motion_.time_step;
  motion_.friction = langevin ? settings.temperature.collision_rate * settings.time_step / 2 : 0;
  motion_.damped_step = motion_.time_step / (1 + motion_.friction);
  // Newton's method reaches this with at most one iteration more than Amber's tolerances need.
  motion_.tolerance = std::clamp(settings.constraint_tolerance, 1e-11, 1e-9);
  motion_.inverse_total_mass = 1 / std::accumulate(system.masses.begin(), system.masses.end(), 0.0);
  motion_.remove_net_force = settings.forces.remove_net_force;
  motion_.collisions = {settings.seed, Purpose::collisions};
  motion_.targets = targets;
}

template <class Real>
void Leapfrog<Real>::keep_forces(const Exec& exec, Clock clock, int mesh_weight,
                                 Row<double>* forces) const {
  const Motion<Real> motion = motion_;
  for_each(
      exec, "md::leapfrog::keep_forces", motion.atoms.count, KOKKOS_LAMBDA(Index atom) {
        const double inverse_mass = motion.atoms.positions[atom].w;
        const Vector force = motion.atoms.force(static_cast<int>(atom), mesh_weight) -
                             motion.common_acceleration(*clock.control, mesh_weight) *
                                 (inverse_mass > 0 ? 1 / inverse_mass : 0);
        forces[atom] = force.with(0);
      });
  for_each_extra_point(
      exec, motion, KOKKOS_LAMBDA(const int* water, const Bisector<double>& bisector) {
        Vector shares[3] = {};
        bisector.hand_on(xyz(forces[water[3]]), shares);
        for (int k = 0; k < 3; ++k) forces[water[k]] = (xyz(forces[water[k]]) + shares[k]).with(0);
        forces[water[3]] = {};
      });
}

template <class Real>
void Leapfrog<Real>::publish(const Exec& exec, Clock clock) const {
  const Atoms<Real> atoms = motion_.atoms;
  for_each_extra_point(
      exec, motion_, KOKKOS_LAMBDA(const int* water, const Bisector<double>& bisector) {
        atoms.positions[water[3]] = bisector.position().with(0);
      });
  for_each(
      exec, "md::leapfrog::publish", atoms.count, KOKKOS_LAMBDA(Index atom) {
        atoms.move(*clock.control, clock.now(), static_cast<int>(atom), xyz(atoms.positions[atom]));
      });
}

template <class Real>
void Leapfrog<Real>::measure_velocities(const Exec& exec, const Control* control) const {
  const Atoms<Real> atoms = motion_.atoms;
  constexpr int run = 8;
  for_each(
      exec, "md::leapfrog::measure", divide_up(atoms.count, run), KOKKOS_LAMBDA(Index index) {
        Vector momentum{};
        double kinetic = 0;
        for (Index atom = index * run; atom < min((index + 1) * run, Index{atoms.count}); ++atom) {
          const double inverse_mass = atoms.positions[atom].w;
          const double mass = inverse_mass > 0 ? 1 / inverse_mass : 0;
          const Vector velocity = xyz(atoms.velocities[atom]);
          momentum += velocity * mass;
          kinetic += 0.5 * mass * dot(velocity, velocity);
        }
        const int who = static_cast<int>(index / 32);
        atoms.tallies.add(tally::momentum, who, momentum);
        atoms.tallies.add(tally::kinetic, who,
                          kinetic * control->velocity_scale * control->velocity_scale);
      });
}

template <class Real>
void Leapfrog<Real>::remove_momentum(const Exec& exec, const double* sums) const {
  const Atoms<Real> atoms = motion_.atoms;
  const double inverse_mass = motion_.inverse_total_mass;
  const double* const momentum = sums + tally::momentum;
  for_each(
      exec, "md::leapfrog::remove_momentum", atoms.count, KOKKOS_LAMBDA(Index atom) {
        if (atoms.positions[atom].w == 0) return;
        const Row<double> velocity = atoms.velocities[atom];
        const Vector common = Vector{momentum[0], momentum[1], momentum[2]} * inverse_mass;
        atoms.velocities[atom] = (xyz(velocity) - common).with(velocity.w);
      });
}

template class Leapfrog<float>;
template class Leapfrog<double>;

}  // namespace lilliput::md
