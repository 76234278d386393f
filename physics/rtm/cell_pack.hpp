// What the host's sweeps share: a pack of cells along z, and the cutting of a box into pieces.
#pragma once

#include <algorithm>
#include <cmath>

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

/// The size of the equal pieces, of at most `most`, into which a length divides.
inline int even_piece(int length, int most) { return divide_up(length, divide_up(length, most)); }

/// One of `count` slabs across x of nearly equal work, where a plane in a layer is `extra` more.
inline Box slab_of_work(const Step& step, Box box, Index index, int count, double extra) {
  const int first = box.low[x_axis];
  const int end = box.high[x_axis];
  const int low = std::clamp(step.layers[x_axis].low, first, end);
  const int high = std::clamp(step.layers[x_axis].high, low, end);
  const auto work_before = [&](int x) {
    return x - first + extra * (std::min(x, low) - first + std::max(x - high, 0));
  };
  const auto boundary = [&](Index slab) {
    const double work = work_before(end) * static_cast<double>(slab) / count;
    const double in_layers =
        std::min(work, work_before(low)) + std::max(work - work_before(high), 0.0);
    return first + static_cast<int>(std::lround(work - in_layers * extra / (1 + extra)));
  };
  box.low[x_axis] = boundary(index);
  box.high[x_axis] = boundary(index + 1);
  return box;
}

/// Whether a cell starts a cache line, and so is the one to ask for lines further on.
inline bool starts_line(int z) {
  constexpr int line = cache_line_bytes / sizeof(float);
  return lanes >= line || z % line == 0;
}

}  // namespace lilliput::rtm
