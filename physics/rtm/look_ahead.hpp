// Asks the cache for what a cell that is updated later will be the first to read.
#pragma once

#include "physics/rtm/formulas.hpp"
#include "platforms/prefetch.hpp"

namespace lilliput::rtm {

template <bool Packed>
struct LookAhead {
  const Step& step;

  template <Sweep Kind, int Radius, Layers Possible>
  LILLIPUT_INLINE void for_sweep(const Cell& cell) const {
    const Index head = cell.at + Radius * step.layout.plane;
    prefetch(step.p + head);
    if constexpr (Kind == Sweep::slopes) {
      prefetch(step.q + head);
      for_axis(cell.at, cell.at);
    } else if constexpr (Kind == Sweep::isotropic) {
      prefetch(step.p_next + cell.at);
      for_property(step.medium.courant, cell.at);
    } else {
      prefetch(step.q + cell.at);
      for_coupling(cell.at);
    }
    if constexpr (Kind == Sweep::tilted) {
      prefetch(step.p_slope + head);
      prefetch(step.q_slope + head);
      for_axis(head, cell.at);
    }
    if constexpr (Kind != Sweep::slopes) for_layers<Possible>(cell);
  }

  LILLIPUT_INLINE void for_axis(Index along_x, Index others) const {
    for_property(step.medium.axis[x_axis], along_x);
    if (step.has_y) for_property(step.medium.axis[y_axis], others);
    for_property(step.medium.axis[z_axis], others);
  }

  LILLIPUT_INLINE void for_coupling(Index at) const {
    prefetch(step.p_next + at);
    prefetch(step.q_next + at);
    for_property(step.medium.courant, at);
    for_property(step.medium.stretch, at);
    for_property(step.medium.anellipticity, at);
  }

  template <Layers Possible>
  LILLIPUT_INLINE void for_layers(const Cell& cell) const {
    for_layer<Possible, x_axis>(cell);
    for_layer<Possible, y_axis>(cell);
    for_layer<Possible, z_axis>(cell);
  }

 private:
  LILLIPUT_INLINE static void for_property(const Coefficient& property, Index at) {
    if constexpr (Packed) {
      prefetch(property.codes + at);
    } else {
      prefetch(property.values + at);
    }
  }

  template <Layers Possible, int Axis>
  LILLIPUT_INLINE void for_layer(const Cell& cell) const {
    if (!lies_in_layer<Possible, Axis>(step, cell)) return;
    const LayerMemory<Axis> memory(step, cell);
    prefetch(memory[0]);
    prefetch(memory[1]);
    prefetch(memory[2]);
  }
};

}  // namespace lilliput::rtm
