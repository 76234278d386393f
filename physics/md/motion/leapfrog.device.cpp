#include "physics/md/motion/leapfrog.hpp"

#include <algorithm>
#include <numeric>

#include "physics/md/engine.hpp"
#include "physics/md/motion/step.hpp"

namespace lilliput::md {

template <class Real>
Leapfrog<Real>::Leapfrog(const Exec& exec, const System& system, const DynamicsSettings& settings,
                         const Atoms<Real>& atoms, const Targets* targets) {
  const Groups groups(system);
  waters_ = upload(exec, "md::waters", groups.waters);
  water_shapes_ = upload(exec, "md::water_shapes", groups.water_shapes);
  shapes_ = upload(exec, "md::shapes", groups.shapes);
  stars_ = upload(exec, "md::stars", groups.stars);
  free_atoms_ = upload(exec, "md::free_atoms", groups.free_atoms);

  const bool langevin = settings.temperature.thermostat == Thermostat::langevin;
  // Newton's method reaches this with at most one iteration more than Amber's tolerances need.
  const double tolerance = std::clamp(settings.constraint_tolerance, 1e-11, 1e-9);
  motion_ = {atoms,
             waters_.data(),
             water_shapes_.data(),
             shapes_.data(),
             stars_.data(),
             free_atoms_.data(),
             static_cast<int>(waters_.size()),
             static_cast<int>(stars_.size()),
             static_cast<int>(free_atoms_.size()),
             settings.time_step * time_units_per_ps,
             langevin ? settings.temperature.collision_rate * settings.time_step / 2 : 0,
             tolerance,
             1 / std::accumulate(system.masses.begin(), system.masses.end(), 0.0),
             settings.forces.remove_net_force,
             {settings.seed, Purpose::collisions},
             targets};
}

template <class Real>
void Leapfrog<Real>::step(const Exec& exec, Clock clock, int mesh_weight, bool measure) const {
  move_groups(exec, motion_, clock, mesh_weight, measure);
}

template <class Real>
void Leapfrog<Real>::keep_forces(const Exec& exec, Clock clock, int mesh_weight,
                                 Vector* forces) const {
  const Motion<Real> motion = motion_;
  for_each(
      exec, "md::leapfrog::keep_forces", motion.atoms.count, KOKKOS_LAMBDA(Index index) {
        const Step<Real> step(motion, clock, mesh_weight, false);
        const int atom = static_cast<int>(index);
        const Group<1> group = step.template load<1>(&atom);
        const double inverse_mass = group.inverse_mass[0];
        forces[atom] = step.acceleration(group, 0) * (inverse_mass > 0 ? 1 / inverse_mass : 0);
      });
  for_each(
      exec, "md::leapfrog::keep_water_forces", motion.water_count, KOKKOS_LAMBDA(Index index) {
        const Step<Real> step(motion, clock, mesh_weight, false);
        const Group<3> group =
            step.load(motion.waters[index], motion.shapes[motion.water_shapes[index]]);
        for (int i = 0; i < 3; ++i) {
          forces[group.atoms[i]] = step.acceleration(group, i) * (1 / group.inverse_mass[i]);
        }
      });
}

template <class Real>
void Leapfrog<Real>::publish(const Exec& exec, Clock clock) const {
  const Motion<Real> motion = motion_;
  const Atoms<Real> atoms = motion.atoms;
  for_each(
      exec, "md::leapfrog::place_extra_points", motion.water_count, KOKKOS_LAMBDA(Index index) {
        const Water water = motion.waters[index];
        if (water.extra_point < 0) return;
        Vector at[3];
        for (int i = 0; i < 3; ++i) at[i] = xyz(atoms.positions[water.atoms[i]]);
        const double distance = motion.shapes[motion.water_shapes[index]].extra_distance;
        atoms.positions[water.extra_point] = Bisector<double>(at, distance).position().with(0);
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
