// The profiles of the perfectly matched layers around a shot's grid.
#pragma once

#include <vector>

#include "physics/rtm/domain.hpp"

namespace lilliput::rtm {

/// The integral of sigma / speed across a layer of this many cells: as much as it can take and
/// still reflect under 0.1% by itself. A wave at an angle a from the normal returns exp(-2 that cos
/// a).
inline double layer_strength(int cells) { return 0.19 * cells * cells; }

/// What a cell in a layer costs on top of its own update.
inline double extra_work_in_layers(Physics physics) {
  return physics == Physics::isotropic ? 0.7 : physics == Physics::vti ? 0.6 : 0.15;
}

/// The two layers across one axis. `Layer` in step.hpp says what the members mean. The bounds
/// are those in this rank's layout, but the profiles span the whole grid.
struct Absorber {
  /// Without the profiles.
  Absorber(const Domain& domain, int axis);
  /// `face_speeds` are those on the aperture's two faces across the axis.
  Absorber(const Domain& domain, int axis, const std::array<Range, 2>& face_speeds,
           const Plan& plan);

  int low = 0;
  int high = 0;
  int cells = 0;
  Index memory_size = 0;  ///< floats, a whole number of cache lines
  std::vector<float> keep;
  std::vector<float> slope;
  std::vector<float> friction;
};

}  // namespace lilliput::rtm
