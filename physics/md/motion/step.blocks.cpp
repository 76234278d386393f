// One block takes each tile: a thread for each atom, and the first warp for the constraints.
#include "physics/md/motion/step.hpp"

#include "physics/md/device/warp_sums.hpp"
#include "platforms/prefetch.hpp"

namespace lilliput::md {
namespace {

static_assert(Tile::width == warp::size);

template <class Real>
LILLIPUT_INLINE void kick(const Atoms<Real>& atoms, const Step<Real>& step, int mesh_weight,
                          TileState& tile, int place, int atom) {
  Vec3<float> noise{};
  if (step.has_noise()) noise = normal_vector<float>(step.random_words(atom)) * step.noise_scale();
  prefetch_nearest(atoms.images + atom);
  const Row<double> position = atoms.positions[atom];
  const Vector force = atoms.force(atom, mesh_weight);
  const Vector drifted = step.drifted(position, xyz(atoms.velocities[atom]), force, noise);
  tile.before.set(place, xyz(position));
  tile.after.set(place, position.w > 0 ? +drifted : +force);
  tile.inverse_mass[place] = position.w;
}

/// Gives the kinetic energies, if `measure` is set. An atom that has blown up stays where it was,
/// so that the other kernels meet no wild numbers.
template <class Real>
LILLIPUT_INLINE Vector store(const Atoms<Real>& atoms, const Step<Real>& step, Clock clock,
                             bool measure, const TileState& tile, int place, int atom) {
  const Vector position = tile.after.get(place);
  const Vector stride = position - tile.before.get(place);
  if (!is_sound<float>(stride)) {
    step.report_failure(atom);
    return {};
  }
  const double inverse_mass = tile.inverse_mass[place];
  const Row<double> stored = atoms.velocities[atom];
  const Vector velocity = stride * (inverse_mass > 0 ? step.inverse_step() : 0);
  const Placement<Real> placement = atoms.place(*clock.control, atom, position, stored.w);
  atoms.positions[atom] = position.with(inverse_mass);
  atoms.velocities[atom] = velocity.with(stored.w);
  atoms.clear_force(atom, placement.slot);
  atoms.publish(*clock.control, step.now() + 1, atom, placement);
  if (!measure || !(inverse_mass > 0)) return {};
  return step.kinetic(xyz(stored), velocity, quick_reciprocal(inverse_mass));
}

}  // namespace

template <class Real>
void move_tiles(const Exec& exec, const Motion<Real>& motion, Clock clock, int mesh_weight,
                bool measure) {
  constexpr int block_size = 4 * Tile::width;
  for_each_block<block_size, 4, TileState>(
      exec, "md::leapfrog::step", motion.tile_count, KOKKOS_LAMBDA(Block block, TileState & tile) {
        const Tile layout = motion.tiles[block.index];
        constexpr int sector = 32;
        if (block.thread * sector < int{sizeof(Control)})
          prefetch_nearest(reinterpret_cast<const char*>(clock.control) + block.thread * sector);
        if (clock.halted()) return;
        const int* const atoms = motion.tile_atoms + layout.first_atom;
        const int places = layout.members * Tile::width;
        const Step<Real> step(motion, clock, mesh_weight);

        for (int place = block.thread; place < places && atoms[place] >= 0; place += block_size) {
          kick(motion.atoms, step, mesh_weight, tile, place, atoms[place]);
        }
        block.sync();
        if (block.warp() == 0 && atoms[block.thread] >= 0)
          step.constrain(tile, layout, block.thread);
        block.sync();
        Vector kinetic{};
        for (int place = block.thread; place < places && atoms[place] >= 0; place += block_size) {
          kinetic += store(motion.atoms, step, clock, measure, tile, place, atoms[place]);
        }
        if (measure) tally_warp(motion.atoms.tallies, tally::kinetic_before, block.index, kinetic);
      });
}

template void move_tiles(const Exec&, const Motion<float>&, Clock, int, bool);
template void move_tiles(const Exec&, const Motion<double>&, Clock, int, bool);

}  // namespace lilliput::md
