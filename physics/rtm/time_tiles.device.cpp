#include "physics/rtm/time_tiles.hpp"

#include <algorithm>
#include <array>

#include "physics/rtm/shares.hpp"
#include "platforms/cores.hpp"
#include "platforms/host_threads.hpp"
#include "platforms/machine.hpp"

namespace lilliput::rtm {
namespace {

constexpr int endless = 1 << 29;  ///< a bound that leaves no cell out

/// Of the arrays that a sweep goes through.
Index bytes_per_cell(Physics physics) { return physics == Physics::isotropic ? 12 : 28; }

Index cache_bytes() {
  static const auto bytes = static_cast<Index>(own_cache_bytes());
  return bytes;
}

/// The regions along x and y that leave the least in seams. Few rows are slower than few planes.
std::array<int, 2> count_regions(const Box& box, int threads) {
  const auto seams = [&](int along_y) {
    const int along_x = threads / along_y;
    return (along_x - 1.0) / box.size(x_axis) + 1.5 * (along_y - 1) / box.size(y_axis);
  };
  int best = 1;
  for (int count = 2; count <= threads; ++count) {
    if (threads % count == 0 && seams(count) < seams(best)) best = count;
  }
  return {threads / best, best};
}

/// One thread's way along an axis.
struct Stretch {
  Stretch(const std::vector<int>& cuts, int index)
      : first(cuts[index]),
        end(cuts[index + 1]),
        is_first(index == 0),
        is_last(index + 2 == static_cast<int>(cuts.size())) {}

  /// Its limits, `inset` cells away from the other threads.
  [[nodiscard]] int low(int inset) const {
    return is_first ? -endless : std::min(first + inset, high(0));
  }
  [[nodiscard]] int high(int inset) const { return is_last ? endless : end - inset; }

  int first, end;
  bool is_first, is_last;
};

Box region(const Stretch& x, const Stretch& y, int inset) {
  return {{x.low(inset), y.low(inset), -endless},
          {std::max(x.high(inset), x.low(inset)), std::max(y.high(inset), y.low(inset)), endless}};
}

}  // namespace

// TTI is not bound by memory, and a box that fits the caches has nothing to gain.
int TimeTiles::best_steps(const Step& step, const Box& box) {
  if (on_gpu || step.physics == Physics::tti) return 1;
  if (box.cells() * bytes_per_cell(step.physics) < 4 * cache_bytes() * parallel_units()) return 1;
  int steps = 4;
  const auto counts = count_regions(box, parallel_units());
  for (const int axis : {x_axis, y_axis}) {
    if (counts[axis] > 1)
      steps = std::min(steps, 1 + box.size(axis) / counts[axis] / (6 * step.radius));
  }
  return steps;
}

// A tile has as many rows as fit a core's own cache, but enough to outweigh those beside them.
// Cores with little cache of their own have a quick one behind it, where a wide tile does better.
TimeTiles::TimeTiles(const Step& step, const Box& box, int steps, int threads)
    : steps_(steps), reach_(step.radius), planes_(step.has_y ? 8 : 16) {
  const auto counts = count_regions(box, threads);
  for (const int axis : {x_axis, y_axis}) {
    for (int n = 0; n <= counts[axis]; ++n)
      cuts_[axis].push_back(cut_by_work(step, box, axis, n, counts[axis]));
  }
  const Index row = box.size(z_axis) * bytes_per_cell(step.physics) * (planes_ + steps * reach_);
  const auto fitting = static_cast<int>(cache_bytes() / row);
  rows_ = std::max(fitting, (cache_bytes() > (1 << 20) ? 4 : 12) * reach_);
}

void TimeTiles::for_each(const std::function<void(int, const Box&)>& update) const {
  const int along_y = static_cast<int>(cuts_[y_axis].size()) - 1;
  const int regions = (static_cast<int>(cuts_[x_axis].size()) - 1) * along_y;
  const auto in_each_region = [&](const auto& work) {
    share_among_threads("rtm::time_tiles::sweep", regions, [&](Index first, Index end) {
      for (auto n = static_cast<int>(first); n < end; ++n)
        work(Stretch(cuts_[x_axis], n / along_y), Stretch(cuts_[y_axis], n % along_y));
    });
  };
  in_each_region([&](const Stretch& x, const Stretch& y) {
    const int strips = std::max((y.end - y.first + rows_ / 2 - 1) / rows_, 1);
    const int rows = divide_up(y.end - y.first, strips);
    const int slabs = divide_up(x.end - x.first + (steps_ - 1) * reach_ + 1, planes_);
    for (int tile = 0; tile < strips * slabs; ++tile) {
      for (int n = 0; n < steps_; ++n) {
        const int lag = n * reach_;
        Box own = piece_of(region(x, y, lag), x_axis, x.first - lag, planes_, tile % slabs, slabs);
        own = piece_of(own, y_axis, y.first - lag, rows, tile / slabs, strips);
        if (!own.empty()) update(n, own);
      }
    }
  });
  for (int n = 1; n < steps_ && regions > 1; ++n) {
    in_each_region([&](const Stretch& x, const Stretch& y) {
      for (const Box& seam : peel(region(x, y, 0), region(x, y, n * reach_))) update(n, seam);
    });
  }
}

}  // namespace lilliput::rtm
