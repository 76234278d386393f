// One leapfrog step, as the kernels see it: plain numbers and device pointers.
#pragma once

#include <cstdint>

#include "physics/rtm/earth_model.hpp"
#include "physics/rtm/layout.hpp"
#include "physics/rtm/stencil.hpp"
#include "platforms/kokkos.hpp"

namespace lilliput::rtm {

/// A property of the medium. A 16-bit code h stands for
///
///     h * (its tile's scale) + (h read as a small float) * scale + offset.
///
/// Each format makes one of the two products vanish, so that all share a kernel without branches.
struct Coefficient {
  float* values;  ///< fp32
  std::int16_t* codes;
  float* tile_scales;
  float scale;
  float offset;
};

struct Coefficients {
  bool packed;  ///< in 16 bits
  int shift;    ///< that puts a code's exponent and mantissa where a float has them
  std::int32_t mask;
  Layout tiles;
  Coefficient courant;        ///< (vp dt / h)^2, with h the spacing along z
  Coefficient stretch;        ///< sqrt(1 + 2 delta)
  Coefficient anellipticity;  ///< 2 (epsilon - delta), never negative
  Coefficient axis[3];        ///< of symmetry, never longer than 1
};

/// The two perfectly matched layers across one axis. They take the cells below `low` and those from
/// `high` on, and keep three numbers for each.
struct Layer {
  int low;
  int high;
  int cells;              ///< in both together
  const float* keep;      ///< 1 / (1 + sigma dt), by position along the axis
  const float* slope;     ///< of sigma dt
  const float* friction;  ///< on the shear artefact, in the layers and the transitions to them
  float* memory;
};

struct Step {
  Physics physics;
  int radius;
  bool has_y;
  Layout layout;
  float first[3][max_radius + 1];  ///< the stencil's weights, for lengths in units of h
  float second[3][max_radius + 1];
  Coefficients medium;
  Layer layers[3];
  float fade;  ///< what is left of a layer's memory after one step

  const float* p;
  const float* q;
  float* p_next;  ///< holds the level before `p` on entry
  float* q_next;
  float* p_slope;  ///< derivatives along the symmetry axis, or null
  float* q_slope;
};

/// What a traversal does at each cell. A TTI step is `tilted`, after `slopes` if it keeps them.
enum class Sweep : std::uint8_t { isotropic, vertical, slopes, tilted };

/// Queues one sweep over a box, widened along z to whole vectors. Each back end has its own.
void sweep(const Exec& exec, Sweep kind, const Step& step, const Box& box);

/// Calls `Traversal<kind, radius, packed>::run` with what the step says at run time.
template <template <Sweep, int, bool> class Traversal, int Radius = min_radius>
void dispatch(const Exec& exec, Sweep kind, const Step& step, const Box& box) {
  if constexpr (Radius < max_radius) {
    if (step.radius > Radius) return dispatch<Traversal, Radius + 1>(exec, kind, step, box);
  }
  using Run = void (*)(const Exec&, const Step&, const Box&);
  constexpr Run runs[4][2] = {
      {Traversal<Sweep::isotropic, Radius, false>::run,
       Traversal<Sweep::isotropic, Radius, true>::run},
      {Traversal<Sweep::vertical, Radius, false>::run,
       Traversal<Sweep::vertical, Radius, true>::run},
      {Traversal<Sweep::slopes, Radius, false>::run, Traversal<Sweep::slopes, Radius, true>::run},
      {Traversal<Sweep::tilted, Radius, false>::run, Traversal<Sweep::tilted, Radius, true>::run}};
  runs[static_cast<int>(kind)][step.medium.packed ? 1 : 0](exec, step, box);
}

}  // namespace lilliput::rtm
