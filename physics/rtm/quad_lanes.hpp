// What the GPU's sweeps share: a thread's four cells along z, and its queue of them along x.
#pragma once

#include "physics/rtm/formulas.hpp"
#include "platforms/block.hpp"

namespace lilliput::rtm {

struct QuadLanes {
  using Real = Quad<float>;
  static constexpr int count = 4;
  static constexpr bool shifts_in_registers = true;

  LILLIPUT_INLINE static Real load(const float* values) {
    return load_constant(reinterpret_cast<const Real*>(values));
  }
  LILLIPUT_INLINE static Real load_once(const float* values) {
    return lilliput::load_once(reinterpret_cast<const Real*>(values));
  }
  LILLIPUT_INLINE static Quad<std::int32_t> load_codes(const std::int16_t* codes) {
    return Quad<std::int32_t>(load_constant(reinterpret_cast<const Quad<std::int16_t>*>(codes)));
  }
  LILLIPUT_INLINE static void store(float* values, const Real& quad) {
    store_once(reinterpret_cast<Real*>(values), quad);
  }
};

/// A field's line along x, kept in registers while the thread marches.
template <int Radius>
struct Queue : Line<Quad<float>, Radius> {
  /// Loads all but the head of the line through `cell`, one place too far on.
  LILLIPUT_INLINE void prime(const float* cell, Index plane) {
    LILLIPUT_UNROLL
    for (int k = -Radius; k < Radius; ++k)
      this->values[Radius + k + 1] = QuadLanes::load(cell + k * plane);
  }

  LILLIPUT_INLINE void push(const Quad<float>& head) {
    LILLIPUT_UNROLL
    for (int k = 0; k < 2 * Radius; ++k) this->values[k] = this->values[k + 1];
    this->values[2 * Radius] = head;
  }
};

/// For 3-D grids and radii up to `QuadLanes::count`.
void sweep_tilted_in_one_pass(const Exec& exec, const Step& step, const Box& box);

}  // namespace lilliput::rtm
