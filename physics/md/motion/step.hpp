// One leapfrog step of one tile, in three phases: each atom is kicked and drifts, each group is
// constrained, and each atom is stored.
#pragma once

#include "physics/md/motion/constraints.hpp"
#include "physics/md/motion/leapfrog.hpp"
#include "physics/md/motion/noise.hpp"
#include "physics/md/units.hpp"
#include "platforms/prefetch.hpp"

namespace lilliput::md {

/// An atom that would move farther in one step, in angstrom, has blown up.
inline constexpr double longest_stride = 4;

/// One vector for each place of a tile. `Access` loads and stores as many groups as it has lanes.
struct TileVectors {
  double values[3][Tile::most_members * Tile::width];

  struct One {
    using V = double;
    LILLIPUT_INLINE static double load(const double* from) { return *from; }
    LILLIPUT_INLINE static void store(double* to, double value) { *to = value; }
  };

  template <class Access = One>
  LILLIPUT_INLINE Vec3<typename Access::V> get(int place) const {
    return {Access::load(values[0] + place), Access::load(values[1] + place),
            Access::load(values[2] + place)};
  }

  template <class Access = One>
  LILLIPUT_INLINE void set(int place, const Vec3<typename Access::V>& vector) {
    Access::store(values[0] + place, vector.x);
    Access::store(values[1] + place, vector.y);
    Access::store(values[2] + place, vector.z);
  }
};

struct TileState {
  TileVectors before;
  TileVectors after;  ///< for an extra point, its force until it is placed
  double inverse_mass[Tile::most_members * Tile::width];
};

/// With friction g: v' (1 + g) = v (1 - g) + a dt + sqrt(4 g kT / m) N(0, 1), as in Amber.
template <class Real>
class Step {
 public:
  LILLIPUT_INLINE Step(const Motion<Real>& motion, Clock clock, int mesh_weight, bool measure)
      : motion_(motion),
        atoms_(motion.atoms),
        control_(*clock.control),
        now_(clock.now()),
        mesh_weight_(mesh_weight),
        measure_(measure),
        velocity_scale_(control_.velocity_scale),
        drift_(motion.common_acceleration(control_, mesh_weight)) {}

  LILLIPUT_INLINE bool has_noise() const { return motion_.friction > 0; }

  LILLIPUT_INLINE Row<int> random_words(int atom) const {
    const auto words =
        motion_.collisions.bits(control_.first_step + now_, atoms_.names[max(atom, 0)]);
    return {static_cast<int>(words[0]), static_cast<int>(words[1]), static_cast<int>(words[2]),
            static_cast<int>(words[3])};
  }

  /// sqrt(4 g kT), which multiplies the noise.
  LILLIPUT_INLINE float noise_scale() const {
    return sqrt(
        static_cast<float>(4 * motion_.friction * boltzmann * motion_.targets[now_].temperature));
  }

  LILLIPUT_INLINE void kick(TileState& tile, int place, int atom, const Vec3<float>& noise) const {
    prefetch_nearest(atoms_.images + atom);
    const Row<double> position = atoms_.positions[atom];
    const Vector force = atoms_.force(atom, mesh_weight_);
    Vector velocity = xyz(atoms_.velocities[atom]) * (velocity_scale_ * (1 - motion_.friction)) +
                      (force * position.w - drift_) * motion_.time_step;
    if (has_noise()) velocity += (noise * sqrt(static_cast<float>(position.w))).as<double>();
    tile.before.set(place, xyz(position));
    tile.after.set(place, position.w > 0 ? xyz(position) + velocity * motion_.damped_step : +force);
    tile.inverse_mass[place] = position.w;
  }

  template <class Access = TileVectors::One>
  LILLIPUT_INLINE void constrain_waters(TileState& tile, const Tile& layout, int group) const {
    using V = typename Access::V;
    const WaterShape shape = motion_.shapes[layout.parameters];
    Vec3<V> before[3];
    Vec3<V> after[3];
    load<3, Access>(tile, group, before, after);
    const int extra = 3 * Tile::width + group;
    if (layout.members == 4) {
      Vec3<V> forces[3] = {};
      Bisector<V>(before, shape.extra_distance).hand_on(tile.after.get<Access>(extra), forces);
      LILLIPUT_UNROLL
      for (int k = 0; k < 3; ++k) {
        const V inverse_mass = Access::load(tile.inverse_mass + k * Tile::width + group);
        after[k] += forces[k] * (inverse_mass * (motion_.time_step * motion_.damped_step));
      }
    }
    if (shape.rigid) settle(shape, before, after);
    LILLIPUT_UNROLL
    for (int k = 0; k < 3; ++k) tile.after.set<Access>(k * Tile::width + group, after[k]);
    if (layout.members == 4) {
      tile.after.set<Access>(extra, Bisector<V>(after, shape.extra_distance).position());
    }
  }

  template <int Members = Tile::most_members>
  LILLIPUT_INLINE void constrain_star(TileState& tile, const Tile& layout, int group) const {
    if constexpr (Members > 2) {
      if (layout.members < Members) return constrain_star<Members - 1>(tile, layout, group);
    }
    Vector before[Members];
    Vector after[Members];
    double inverse_mass[Members];
    double length2[Members - 1];
    load<Members, TileVectors::One>(tile, group, before, after);
    LILLIPUT_UNROLL
    for (int k = 0; k < Members; ++k) inverse_mass[k] = tile.inverse_mass[k * Tile::width + group];
    LILLIPUT_UNROLL
    for (int k = 0; k < Members - 1; ++k) {
      length2[k] = motion_.lengths2[layout.parameters + k * Tile::width + group];
    }
    shake<Members - 1>(length2, inverse_mass, motion_.tolerance, before, after);
    LILLIPUT_UNROLL
    for (int k = 0; k < Members; ++k) tile.after.set(k * Tile::width + group, after[k]);
  }

  /// An atom that has blown up stays where it was, so that the other kernels meet no wild numbers.
  LILLIPUT_INLINE void store(const TileState& tile, int place, int atom) {
    const Vector position = tile.after.get(place);
    const Vector stride = position - tile.before.get(place);
    if (!(dot(stride, stride) < longest_stride * longest_stride)) return report_failure(atom);
    const double inverse_mass = tile.inverse_mass[place];
    const Row<double> stored = atoms_.velocities[atom];
    const Vector velocity = stride * (inverse_mass > 0 ? motion_.inverse_step : 0);
    const Placement<Real> placement = atoms_.place(control_, atom, position, stored.w);
    atoms_.positions[atom] = position.with(inverse_mass);
    atoms_.velocities[atom] = velocity.with(stored.w);
    atoms_.clear_force(atom, placement.slot);
    atoms_.publish(control_, now_ + 1, atom, placement);
    if (measure_ && inverse_mass > 0) {
      const Vector mean = (xyz(stored) * velocity_scale_ + velocity) * 0.5;
      const Vector squares{dot(xyz(stored), xyz(stored)), dot(velocity, velocity),
                           dot(mean, mean) * (1 + motion_.friction)};
      kinetic_ += squares * (0.5 * quick_reciprocal(inverse_mass));
    }
  }

  /// The three kinetic energies of `tally`, over the atoms stored so far.
  LILLIPUT_INLINE Vector kinetic() const { return kinetic_; }

 private:
  template <int Members, class Access, class V>
  LILLIPUT_INLINE static void load(const TileState& tile, int group, Vec3<V>* before,
                                   Vec3<V>* after) {
    LILLIPUT_UNROLL
    for (int k = 0; k < Members; ++k) {
      before[k] = tile.before.get<Access>(k * Tile::width + group);
      after[k] = tile.after.get<Access>(k * Tile::width + group);
    }
  }

  LILLIPUT_INLINE void report_failure(int atom) const {
    atomic_min(&control_.failed_at, now_);
    if (control_.failed_at == now_) atomic_min(&control_.failed_atom, atoms_.names[atom]);
  }

  const Motion<Real>& motion_;
  const Atoms<Real>& atoms_;
  Control& control_;
  int now_;
  double mesh_weight_;
  bool measure_;
  double velocity_scale_;
  Vector drift_;
  Vector kinetic_{};
};

}  // namespace lilliput::md
