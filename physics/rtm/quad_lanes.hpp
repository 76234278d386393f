// What the GPU's sweeps share: a thread's four cells along z.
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
  /// Two codes stay in each word until they are widened.
  struct alignas(8) Codes {
    std::int32_t pairs[2];
  };
  LILLIPUT_INLINE static Codes load_codes(const std::int16_t* codes) {
    return load_constant(reinterpret_cast<const Codes*>(codes));
  }
  LILLIPUT_INLINE static Quad<std::int32_t> widen(const Codes& codes) {
    return Quad<std::int32_t>(bit_cast<Quad<std::int16_t>>(codes));
  }
  LILLIPUT_INLINE static void store(float* values, const Real& quad) {
    store_once(reinterpret_cast<Real*>(values), quad);
  }
};

}  // namespace lilliput::rtm
