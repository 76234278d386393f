// One leapfrog step, as the kernels see it: plain numbers and device pointers.
#pragma once

#include <array>
#include <cstdint>

#include "physics/rtm/earth_model.hpp"
#include "physics/rtm/layout.hpp"
#include "physics/rtm/stencil.hpp"
#include "platforms/kokkos.hpp"

namespace lilliput::rtm {

/// A property of the medium, in one of the ways of `Storage`.
struct Coefficient {
  float* values;  ///< fp32
  std::int16_t* codes;
  float scale;
  float offset;
};

/// What a 16-bit code h stands for. The first three are those of the speed, and have their own
/// kernels.
enum class Storage : std::uint8_t {
  floats,        ///< there are no codes
  fixed_point,   ///< h * (its tile's scale)
  small_floats,  ///< (h read as a small float) * scale + offset
  levels,        ///< h * scale + offset
  fractions      ///< h * axis_fraction
};

/// Thomsen's parameters are small changes to 1, so in `fx16` one scale serves the whole model.
template <Storage Format>
inline constexpr Storage thomsen_storage =
    Format == Storage::fixed_point ? Storage::levels : Format;

/// A unit vector is normalised already, so in `fx16` the axis needs no scales: its codes count this
/// fraction, and the last is just below 1. Kernels take the codes as they are, since each meets a
/// difference whose weights hold the fraction.
inline constexpr float axis_fraction = (1 - 4e-7F) / INT16_MAX;

template <Storage Format>
inline constexpr Storage axis_storage =
    Format == Storage::fixed_point ? Storage::fractions : Format;

struct Coefficients {
  [[nodiscard]] LILLIPUT_INLINE Storage storage() const {
    return !packed ? Storage::floats : mask == 0 ? Storage::fixed_point : Storage::small_floats;
  }

  bool packed;        ///< in 16 bits
  int shift;          ///< that puts a code's exponent and mantissa where a float has them
  std::int32_t mask;  ///< of those and its sign; 0 in `fx16`
  Layout tiles;
  float* tile_scales;         ///< of `courant`, in `fx16`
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

/// What a step that is replayed from a graph finds on the device.
struct Cue {
  int level;  ///< from which it starts
  Box active;
};

struct Step {
  /// The cells of a sweep's box that it updates.
  [[nodiscard]] LILLIPUT_INLINE Box narrowed(const Box& box) const {
    return cue != nullptr ? cue->active : box;
  }

  Physics physics;
  int radius;
  bool has_y;
  Layout layout;
  float first[3][max_radius + 1];  ///< the stencil's weights, for lengths in units of h
  float second[3][max_radius + 1];
  float slope[3][max_slope_radius + 1];  ///< the shorter first differences of TTI
  Coefficients medium;
  Layer layers[3];
  float fade;  ///< what is left of a layer's memory after one step

  const float* p;
  const float* q;
  float* p_next;  ///< holds the level before `p` on entry
  float* q_next;
  const Cue* cue;  ///< or null, as always for TTI in 3-D; with one, a sweep's box is the whole grid
};

/// Queues the step's update of a box, widened along z to whole vectors. Each back end has its own.
void sweep(const Exec& exec, const Step& step, const Box& box);

/// Calls `Traversal<radius, storage>::run` with what the step says at run time.
template <template <int, Storage> class Traversal, int Radius = min_radius>
void dispatch(const Exec& exec, const Step& step, const Box& box) {
  if constexpr (Radius < max_radius) {
    if (step.radius > Radius) return dispatch<Traversal, Radius + 1>(exec, step, box);
  }
  constexpr std::array runs{Traversal<Radius, Storage::floats>::run,
                            Traversal<Radius, Storage::fixed_point>::run,
                            Traversal<Radius, Storage::small_floats>::run};
  runs.at(static_cast<int>(step.medium.storage()))(exec, step, box);
}

}  // namespace lilliput::rtm
