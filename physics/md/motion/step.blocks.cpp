// One thread takes each group.
#include "physics/md/motion/step.hpp"

#include "physics/md/device/warp_sums.hpp"

namespace lilliput::md {

template <class Real>
void move_groups(const Exec& exec, const Motion<Real>& motion, Clock clock, int mesh_weight,
                 bool measure) {
  constexpr int block_size = 64;
  const int groups = motion.star_count + motion.water_count + motion.free_count;
  for_each_block<block_size, 6, NothingShared>(
      exec, "md::leapfrog::step", divide_up(groups, block_size),
      KOKKOS_LAMBDA(Block block, NothingShared&) {
        if (clock.halted()) return;
        const int index = block.index * block_size + block.thread;
        Step<Real> step(motion, clock, mesh_weight, measure);
        if (index < groups) step.move(index);
        if (measure)
          tally_warp(motion.atoms.tallies, tally::kinetic_before, block.index, step.kinetic());
      });
}

template void move_groups(const Exec&, const Motion<float>&, Clock, int, bool);
template void move_groups(const Exec&, const Motion<double>&, Clock, int, bool);

}  // namespace lilliput::md
