// One leapfrog step of one group of atoms.
#pragma once

#include "physics/md/motion/constraints.hpp"
#include "physics/md/motion/leapfrog.hpp"
#include "physics/md/units.hpp"

namespace lilliput::md {

/// An atom that would move farther in one step, in angstrom, has blown up.
inline constexpr double longest_stride = 4;

template <int N>
struct Group {
  int atoms[N];
  double inverse_mass[N];
  Vector before[N], after[N];
  Vector forces[N];
};

template <class Real>
class Step {
 public:
  LILLIPUT_INLINE Step(const Motion<Real>& motion, Clock clock, int mesh_weight, bool measure)
      : motion_(motion),
        atoms_(motion.atoms),
        clock_(clock),
        now_(clock.now()),
        mesh_weight_(mesh_weight),
        measure_(measure),
        velocity_scale_(clock.control->velocity_scale) {
    // The mesh's net force is taken off in proportion to mass, and so does no work.
    const double share = motion.remove_net_force ? mesh_weight * motion.inverse_total_mass : 0;
    drift_ = decode_force<Real>(clock.control->net_mesh_force) * share;
  }

  /// The stars come first, because they take longest.
  LILLIPUT_INLINE void move(int index) {
    if (index < motion_.star_count) return move_star(motion_.stars[index]);
    index -= motion_.star_count;
    if (index < motion_.water_count) return move_water(index);
    Group<1> group = load<1>(&motion_.free_atoms[index - motion_.water_count]);
    kick(group);
    store(group);
  }

  template <int N>
  LILLIPUT_INLINE Group<N> load(const int* members) const {
    Group<N> group;
    LILLIPUT_UNROLL
    for (int i = 0; i < N; ++i) {
      const Row<double> position = atoms_.positions[members[i]];
      group.atoms[i] = members[i];
      group.before[i] = xyz(position);
      group.inverse_mass[i] = position.w;
      group.forces[i] = atoms_.force(members[i], mesh_weight_);
    }
    return group;
  }

  LILLIPUT_INLINE Group<3> load(const Water& water, const WaterShape& shape) const {
    Group<3> group = load<3>(water.atoms);
    if (water.extra_point >= 0) {
      Bisector<double>(group.before, shape.extra_distance)
          .hand_on(atoms_.force(water.extra_point, mesh_weight_), group.forces);
    }
    return group;
  }

  template <int N>
  LILLIPUT_INLINE Vector acceleration(const Group<N>& group, int i) const {
    return group.forces[i] * group.inverse_mass[i] - drift_;
  }

  /// The three kinetic energies of `tally`, over the groups moved so far.
  LILLIPUT_INLINE Vector kinetic() const { return kinetic_; }

 private:
  LILLIPUT_INLINE void move_water(int index) {
    const Water water = motion_.waters[index];
    const WaterShape shape = motion_.shapes[motion_.water_shapes[index]];
    Group<3> group = load(water, shape);
    kick(group);
    if (shape.rigid) settle(shape, group.before, group.after);
    if (!store(group) || water.extra_point < 0) return;
    atoms_.clear_force(water.extra_point, atoms_.anchors[water.extra_point].slot);
    atoms_.move(*clock_.control, now_ + 1, water.extra_point,
                Bisector<double>(group.after, shape.extra_distance).position());
  }

  template <int Bonds = Star::max_bonds>
  LILLIPUT_INLINE void move_star(const Star& star) {
    if constexpr (Bonds > 1) {
      if (star.bonds < Bonds) return move_star<Bonds - 1>(star);
    }
    Group<Bonds + 1> group = load<Bonds + 1>(star.atoms);
    kick(group);
    shake<Bonds>(star, group.inverse_mass, motion_.tolerance, group.before, group.after);
    store(group);
  }

  /// With friction g: v' (1 + g) = v (1 - g) + a dt + sqrt(4 g kT / m) N(0, 1), as in Amber.
  template <int N>
  LILLIPUT_INLINE void kick(Group<N>& group) const {
    const double dt = motion_.time_step;
    const double friction = motion_.friction;
    LILLIPUT_UNROLL
    for (int i = 0; i < N; ++i) {
      const Row<double> stored = atoms_.velocities[group.atoms[i]];
      Vector velocity =
          xyz(stored) * (velocity_scale_ * (1 - friction)) + acceleration(group, i) * dt;
      if (friction > 0) {
        const double heat = 4 * friction * boltzmann * motion_.targets[now_].temperature;
        const auto noise =
            motion_.collisions.template normal<float>(clock_.step_number(), group.atoms[i]);
        velocity += Vector{noise[0], noise[1], noise[2]} * sqrt(heat * group.inverse_mass[i]);
        velocity = velocity * (1 / (1 + friction));
      }
      group.after[i] = group.before[i] + velocity * dt;
    }
  }

  template <int N>
  LILLIPUT_INLINE bool has_blown_up(const Group<N>& group) const {
    bool sound = true;
    LILLIPUT_UNROLL
    for (int i = 0; i < N; ++i) {
      const Vector stride = group.after[i] - group.before[i];
      sound = sound && dot(stride, stride) < longest_stride * longest_stride;
    }
    if (sound) return false;
    atomic_min(&clock_.control->failed_at, now_);
    if (clock_.control->failed_at == now_) atomic_min(&clock_.control->failed_atom, group.atoms[0]);
    return true;
  }

  /// A group that has blown up stays where it was, so that the other kernels meet no wild numbers.
  template <int N>
  LILLIPUT_INLINE bool store(const Group<N>& group) {
    if (has_blown_up(group)) return false;
    Placement<Real> placements[N];
    Row<double> velocities[N];
    LILLIPUT_UNROLL
    for (int i = 0; i < N; ++i) {
      const Row<double> stored = atoms_.velocities[group.atoms[i]];
      const Vector velocity = (group.after[i] - group.before[i]) * (1 / motion_.time_step);
      velocities[i] = velocity.with(stored.w);
      placements[i] = atoms_.place(*clock_.control, group.atoms[i], group.after[i], stored.w);
      if (measure_) {
        const Vector mean = (xyz(stored) * velocity_scale_ + velocity) * 0.5;
        kinetic_ += Vector{dot(xyz(stored), xyz(stored)), dot(velocity, velocity),
                           dot(mean, mean) * (1 + motion_.friction)} *
                    (0.5 / group.inverse_mass[i]);
      }
    }
    LILLIPUT_UNROLL
    for (int i = 0; i < N; ++i) {
      const int atom = group.atoms[i];
      atoms_.positions[atom] = group.after[i].with(group.inverse_mass[i]);
      atoms_.velocities[atom] = velocities[i];
      atoms_.clear_force(atom, placements[i].slot);
      atoms_.publish(*clock_.control, now_ + 1, atom, placements[i]);
    }
    return true;
  }

  const Motion<Real>& motion_;
  const Atoms<Real>& atoms_;
  Clock clock_;
  int now_;
  double mesh_weight_;
  bool measure_;
  double velocity_scale_;
  Vector drift_;
  Vector kinetic_{};
};

}  // namespace lilliput::md
