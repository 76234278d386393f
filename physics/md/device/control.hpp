// What kernels decide and tell each other, so that many steps can run with no word from the host.
#pragma once

#include <climits>
#include <cstdint>

#include "physics/md/device/cell.hpp"
#include "physics/md/device/sums.hpp"

namespace lilliput::md {

inline constexpr int never = INT_MAX;

/// What &wt lines may change from step to step.
struct Targets {
  double temperature = 0;
  double coupling_time = 1;
  double restraint_weight = 1;
};

/// Steps count from the start of a batch, which is what the host queues before it next looks.
struct Control {
  Cell cell;
  std::int64_t first_step;  ///< of the batch, as the user counts them
  int step;                 ///< at the start of the graph that is running

  int search_step;  ///< the pair search runs at this step, and at no other
  int searches;
  int cluster_count;
  Vector searched_inverse_brick;  ///< one over the brick's sides at the last search

  int halted_at;     ///< the step at which a pair list overflowed: nothing moves from there on
  int longest_list;  ///< of those that overflowed
  int failed_at;     ///< the first step at which atoms could not be moved
  int failed_atom;

  ForceSum net_mesh_force;
  double velocity_scale;  ///< a thermostat's factor, which the stored velocities still lack
  Vector box_scale;       ///< a barostat's factors for this step
};

/// A kernel's place in time. The offset is fixed when its graph is recorded.
struct Clock {
  Control* control;
  int offset;

  LILLIPUT_INLINE int now() const { return control->step + offset; }
  LILLIPUT_INLINE std::int64_t step_number() const { return control->first_step + now(); }
  LILLIPUT_INLINE bool search_is_due() const { return control->search_step == now(); }
  LILLIPUT_INLINE bool halted() const { return control->halted_at != never; }
};

}  // namespace lilliput::md
