// One block takes each tile: a thread for each atom, and the first warp for the constraints.
#include "physics/md/motion/step.hpp"

#include "physics/md/device/warp_sums.hpp"

namespace lilliput::md {

static_assert(Tile::width == warp::size);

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
        Step<Real> step(motion, clock, mesh_weight, measure);

        for (int place = block.thread; place < places && atoms[place] >= 0; place += block_size) {
          Vec3<float> noise{};
          if (step.has_noise()) {
            noise = normal_vector<float>(step.random_words(atoms[place])) * step.noise_scale();
          }
          step.kick(tile, place, atoms[place], noise);
        }
        block.sync();
        if (block.warp() == 0 && atoms[block.thread] >= 0) {
          if (layout.kind == Tile::Kind::water) step.constrain_waters(tile, layout, block.thread);
          if (layout.kind == Tile::Kind::star) step.constrain_star(tile, layout, block.thread);
        }
        block.sync();
        for (int place = block.thread; place < places && atoms[place] >= 0; place += block_size) {
          step.store(tile, place, atoms[place]);
        }
        if (measure) {
          tally_warp(motion.atoms.tallies, tally::kinetic_before, block.index, step.kinetic());
        }
      });
}

template void move_tiles(const Exec&, const Motion<float>&, Clock, int, bool);
template void move_tiles(const Exec&, const Motion<double>&, Clock, int, bool);

}  // namespace lilliput::md
