// The cutting of a box into pieces for a host's threads and caches.
#pragma once

#include <algorithm>
#include <cmath>

#include "physics/rtm/absorber.hpp"
#include "physics/rtm/step.hpp"

namespace lilliput::rtm {

/// The size of the equal pieces, of at most `most`, into which a length divides.
inline int even_piece(int length, int most) { return divide_up(length, divide_up(length, most)); }

/// One of `count` pieces of equal `length` from `start`. The first and last take what lies beyond.
inline Box piece_of(Box box, int axis, int start, int length, int index, int count) {
  if (index > 0) box.low[axis] = std::max(box.low[axis], start + index * length);
  if (index + 1 < count) box.high[axis] = std::min(box.high[axis], start + (index + 1) * length);
  return box;
}

/// Where piece `index` starts, of `count` with nearly equal work along an axis.
inline int cut_by_work(const Step& step, const Box& box, int axis, Index index, int count) {
  const double extra = extra_work_in_layers(step.physics);
  const int first = box.low[axis];
  const int end = box.high[axis];
  const int low = std::clamp(step.layers[axis].low, first, end);
  const int high = std::clamp(step.layers[axis].high, low, end);
  const auto work_before = [&](int at) {
    return at - first + extra * (std::min(at, low) - first + std::max(at - high, 0));
  };
  const double work = work_before(end) * static_cast<double>(index) / count;
  const double in_layers =
      std::min(work, work_before(low)) + std::max(work - work_before(high), 0.0);
  return first + static_cast<int>(std::lround(work - in_layers * extra / (1 + extra)));
}

/// One of `count` slabs across x.
inline Box slab_of_work(const Step& step, const Box& box, Index index, int count) {
  Box slab = box;
  slab.low[x_axis] = cut_by_work(step, box, x_axis, index, count);
  slab.high[x_axis] = cut_by_work(step, box, x_axis, index + 1, count);
  return slab;
}

}  // namespace lilliput::rtm
