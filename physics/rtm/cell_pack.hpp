// What the host's sweeps share: a pack of cells along z.
#pragma once

#include "physics/rtm/formulas.hpp"
#include "platforms/pack_lanes.hpp"
#include "platforms/prefetch.hpp"

namespace lilliput::rtm {

struct CellPack {
  using Real = Floats;
  static constexpr int count = lanes;
  /// Every unaligned load of a whole cache line would touch two.
  static constexpr bool shifts_in_registers = lanes == 16;

  static Real load(const float* values) { return Real::load(values); }
  static Real load_once(const float* values) { return Real::load(values); }
  static Pack<std::int16_t> load_codes(const std::int16_t* codes) {
    return Pack<std::int16_t>::load(codes);
  }
  static Ints widen(Pack<std::int16_t> codes) { return lilliput::widen(codes); }
  static void store(float* values, Real pack) { pack.store(values); }
};

/// Whether a cell starts a cache line, and so is the one to ask for lines further on.
inline bool starts_line(int z) {
  constexpr int line = cache_line_bytes / sizeof(float);
  return lanes >= line || z % line == 0;
}

}  // namespace lilliput::rtm
