// One leapfrog step of one tile, in three phases: each atom is kicked and drifts, each group is
// constrained, and each atom is stored.
#pragma once

#include "physics/md/motion/constraints.hpp"
#include "physics/md/motion/leapfrog.hpp"
#include "physics/md/motion/noise.hpp"
#include "physics/md/units.hpp"

namespace lilliput::md {

/// An atom that would move more than 4 angstrom in one step has blown up.
template <class F, class V>
LILLIPUT_INLINE auto is_sound(const Vec3<V>& stride) {
  return F(dot(stride, stride)) < F(16);
}

/// One vector for each place of a tile. `Access` loads and stores as many groups as it has lanes.
struct TileVectors {
  double values[3][Tile::most_members * Tile::width];

  struct One {
    using V = double;
    using F = float;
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
  LILLIPUT_INLINE Step(const Motion<Real>& motion, Clock clock, int mesh_weight)
      : motion_(motion),
        atoms_(motion.atoms),
        control_(*clock.control),
        now_(clock.now()),
        velocity_scale_(control_.velocity_scale),
        drift_(motion.common_acceleration(control_, mesh_weight)) {}

  LILLIPUT_INLINE int now() const { return now_; }
  LILLIPUT_INLINE bool has_noise() const { return motion_.friction > 0; }

  LILLIPUT_INLINE Row<int> random_words(int atom) const {
    const auto words = motion_.collisions.bits(control_.first_step + now_, atoms_.names[atom]);
    return {static_cast<int>(words[0]), static_cast<int>(words[1]), static_cast<int>(words[2]),
            static_cast<int>(words[3])};
  }

  /// sqrt(4 g kT), which multiplies the noise.
  LILLIPUT_INLINE float noise_scale() const {
    return sqrt(
        static_cast<float>(4 * motion_.friction * boltzmann * motion_.targets[now_].temperature));
  }

  /// Where an atom gets to without its constraints. The position comes with the inverse mass.
  template <class V, class F>
  LILLIPUT_INLINE Vec3<V> drifted(const Row<V>& position, const Vec3<V>& stored_velocity,
                                  const Vec3<V>& force, const Vec3<F>& noise) const {
    Vec3<V> velocity = stored_velocity * (velocity_scale_ * (1 - motion_.friction)) +
                       (force * position.w - drift_.as<V>()) * motion_.time_step;
    if (has_noise()) velocity += (noise * sqrt(F(position.w))).template as<V>();
    return xyz(position) + velocity * motion_.damped_step;
  }

  template <class Access = TileVectors::One>
  LILLIPUT_INLINE void constrain(TileState& tile, const Tile& layout, int group) const {
    if (layout.kind == Tile::Kind::water) constrain_waters<Access>(tile, layout, group);
    if (layout.kind == Tile::Kind::star) constrain_star<Access>(tile, layout, group);
  }

  /// Takes a stride to the new velocity.
  LILLIPUT_INLINE double inverse_step() const { return motion_.inverse_step; }

  /// The three kinetic energies of `tally`.
  template <class V>
  LILLIPUT_INLINE Vec3<V> kinetic(const Vec3<V>& stored, const Vec3<V>& velocity, V mass) const {
    const Vec3<V> mean = (stored * velocity_scale_ + velocity) * 0.5;
    const Vec3<V> squares{dot(stored, stored), dot(velocity, velocity),
                          dot(mean, mean) * (1 + motion_.friction)};
    return squares * (mass * 0.5);
  }

  LILLIPUT_INLINE void report_failure(int atom) const {
    atomic_min(&control_.failed_at, now_);
    if (control_.failed_at == now_) atomic_min(&control_.failed_atom, atoms_.names[atom]);
  }

 private:
  template <class Access>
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

  template <class Access, int Members = Tile::most_members>
  LILLIPUT_INLINE void constrain_star(TileState& tile, const Tile& layout, int group) const {
    if constexpr (Members > 2) {
      if (layout.members < Members) return constrain_star<Access, Members - 1>(tile, layout, group);
    }
    using V = typename Access::V;
    Vec3<V> before[Members];
    Vec3<V> after[Members];
    V inverse_mass[Members];
    V length2[Members - 1];
    load<Members, Access>(tile, group, before, after);
    LILLIPUT_UNROLL
    for (int k = 0; k < Members; ++k) {
      inverse_mass[k] = Access::load(tile.inverse_mass + k * Tile::width + group);
    }
    LILLIPUT_UNROLL
    for (int k = 0; k < Members - 1; ++k) {
      length2[k] = Access::load(motion_.lengths2 + layout.parameters + k * Tile::width + group);
    }
    shake<Members - 1, typename Access::F>(length2, inverse_mass, motion_.tolerance, before, after);
    LILLIPUT_UNROLL
    for (int k = 0; k < Members; ++k) tile.after.set<Access>(k * Tile::width + group, after[k]);
  }

  template <int Members, class Access, class V>
  LILLIPUT_INLINE static void load(const TileState& tile, int group, Vec3<V>* before,
                                   Vec3<V>* after) {
    LILLIPUT_UNROLL
    for (int k = 0; k < Members; ++k) {
      before[k] = tile.before.get<Access>(k * Tile::width + group);
      after[k] = tile.after.get<Access>(k * Tile::width + group);
    }
  }

  const Motion<Real>& motion_;
  const Atoms<Real>& atoms_;
  Control& control_;
  int now_;
  double velocity_scale_;
  Vector drift_;
};

}  // namespace lilliput::md
