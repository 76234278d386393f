// Asks the cache for what a cell that is updated later will be the first to read.
#pragma once

#include "physics/rtm/formulas.hpp"
#include "platforms/prefetch.hpp"

namespace lilliput::rtm {

template <Storage Format>
struct LookAhead {
  const Step& step;

  template <Physics Kind, int Radius, Layers Possible>
  LILLIPUT_INLINE void for_sweep(const Cell& cell) const {
    prefetch(step.p + cell.at + Radius * step.layout.plane);
    if constexpr (Kind == Physics::isotropic) {
      prefetch(step.p_next + cell.at);
      for_property(step.medium.courant, cell.at);
    } else {
      prefetch(step.q + cell.at);
      for_coupling(cell.at);
    }
    for_layers<Possible>(cell);
  }

  template <bool HasY>
  LILLIPUT_INLINE void for_axis(Index at) const {
    for_property(step.medium.axis[x_axis], at);
    if (HasY) for_property(step.medium.axis[y_axis], at);
    for_property(step.medium.axis[z_axis], at);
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

  template <Layers Possible, int Axis>
  LILLIPUT_INLINE void for_layer(const Cell& cell) const {
    if (!lies_in_layer<Possible, Axis>(step, cell)) return;
    const LayerMemory<Axis> memory(step, cell);
    prefetch(memory[0]);
    prefetch(memory[1]);
    prefetch(memory[2]);
  }

 private:
  LILLIPUT_INLINE static void for_property(const Coefficient& property, Index at) {
    if constexpr (Format != Storage::floats) {
      prefetch(property.codes + at);
    } else {
      prefetch(property.values + at);
    }
  }
};

}  // namespace lilliput::rtm
