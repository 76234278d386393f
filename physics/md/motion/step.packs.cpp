#include "physics/md/motion/step.hpp"
#include "physics/md/device/private_sums.hpp"

namespace lilliput::md {

template <class Real>
void move_groups(const Exec& exec, const Motion<Real>& motion, Clock clock, int mesh_weight,
                 bool measure) {
  if (clock.halted()) return;
  constexpr int run = 64;
  const int groups = motion.star_count + motion.water_count + motion.free_count;
  for_each(exec, "md::leapfrog::step", divide_up(groups, run), [&](int index) {
    Step<Real> step(motion, clock, mesh_weight, measure);
    for (int group = index * run; group < min((index + 1) * run, groups); ++group) step.move(group);
    if (measure) motion.atoms.tallies.add(tally::kinetic_before, index, step.kinetic());
  });
}

template void move_groups(const Exec&, const Motion<float>&, Clock, int, bool);
template void move_groups(const Exec&, const Motion<double>&, Clock, int, bool);

}  // namespace lilliput::md
