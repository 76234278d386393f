#include "physics/rtm/regrid.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "core/error.hpp"
#include "core/host_loop.hpp"
#include "physics/rtm/stencil.hpp"
#include "platforms/machine.hpp"

namespace lilliput::rtm {
namespace {

/// An image holds twice the waves' wavenumbers, so fewer than 4 would alias it.
constexpr double fewest_points_per_wavelength = 4.3;
/// An axis that would be coarsened by less than this is left as it is.
constexpr double least_gain = 1.1;

/// Lobes of the Lanczos filter on each side. With none, it takes the nearest node.
constexpr int lobes_for_model = 3;
constexpr int lobes_for_image = 8;
constexpr int lobes_for_angles = 0;  // 179 and -179 degrees must not average to 0

struct Tap {
  Index node;
  float weight;
};

double sinc(double x) { return x == 0 ? 1 : std::sin(pi * x) / (pi * x); }

/// The weights of the old nodes in each new one. The edge values continue outwards.
std::vector<std::vector<Tap>> taps_between(int from, int to, int lobes) {
  const double stride = (from - 1.0) / (to - 1.0);
  const double lobe = std::max(stride, 1.0);
  std::vector<std::vector<Tap>> all(to);
  for (int n = 0; n < to; ++n) {
    const double centre = n * stride;
    if (lobes == 0) {
      all[n] = {{std::lround(centre), 1}};
      continue;
    }
    double sum = 0;
    for (auto node = static_cast<Index>(std::ceil(centre - lobes * lobe));
         node <= centre + lobes * lobe; ++node) {
      const double distance = (node - centre) / lobe;
      all[n].push_back({std::clamp<Index>(node, 0, from - 1),
                        static_cast<float>(sinc(distance) * sinc(distance / lobes))});
      sum += all[n].back().weight;
    }
    for (Tap& tap : all[n]) tap.weight = static_cast<float>(tap.weight / sum);
  }
  return all;
}

/// Reads the old nodes that a box of new ones needs, and filters them one axis at a time.
class Resampler {
 public:
  Resampler(Volume source, const Grid& from, const Grid& to, int lobes)
      : source_(std::move(source)),
        coarsening_(static_cast<Index>(divide_up(from.cells(), to.cells()))),
        // The pass along z cannot use vectors, so it runs while the array is smallest.
        order_(to.cells() < from.cells() ? Index3{0, 1, 2} : Index3{2, 1, 0}) {
    for (int axis = 0; axis < 3; ++axis) {
      if (from.shape[axis] != to.shape[axis])
        taps_[axis] = taps_between(from.shape[axis], to.shape[axis], lobes);
    }
  }

  void operator()(const CellBox& box, float* result) const {
    for (const CellBox& slab : slabs_of(box, coarsening_)) {
      resample(slab, result);
      result += slab.cells();
    }
  }

 private:
  void resample(const CellBox& box, float* result) const {
    CellBox held = box;
    for (int axis = 0; axis < 3; ++axis) {
      if (taps_[axis].empty()) continue;
      held.low[axis] = static_cast<int>(taps_[axis][box.low[axis]].front().node);
      held.high[axis] = static_cast<int>(taps_[axis][box.high[axis] - 1].back().node) + 1;
    }
    std::vector<float> values = values_in(source_, held);
    for (const int axis : order_) {
      if (!taps_[axis].empty()) filter(axis, box, held, values);
    }
    std::copy(values.begin(), values.end(), result);
  }

  /// Gives `values`, which fill `held`, the nodes of `box` along one axis.
  void filter(int axis, const CellBox& box, CellBox& held, std::vector<float>& values) const {
    Index inner = 1;
    for (int faster = axis + 1; faster < 3; ++faster) inner *= held.size(faster);
    const Index outer = held.cells() / held.size(axis) / inner;
    const int nodes = box.size(axis);
    std::vector<float> result(outer * nodes * inner);
    for_each_run_on_host("rtm::regrid", outer * nodes, [&](Index first, Index last) {
      for (Index line = first; line < last; ++line) {
        float* const to = &result[line * inner];
        for (const Tap& tap : taps_[axis][box.low[axis] + line % nodes]) {
          const float* const from =
              &values[(line / nodes * held.size(axis) + tap.node - held.low[axis]) * inner];
          for (Index n = 0; n < inner; ++n) to[n] += tap.weight * from[n];
        }
      }
    });
    values = std::move(result);
    held.low[axis] = box.low[axis];
    held.high[axis] = box.high[axis];
  }

  Volume source_;
  Index coarsening_;  ///< old nodes to a new one, rounded up
  Index3 order_;
  std::array<std::vector<std::vector<Tap>>, 3> taps_;  ///< empty for an axis that stays
};

/// Ringing at a sharp contrast must not make up a value that the model does not have.
Volume resampled_within_range(const Volume& source, const Grid& from, const Grid& to, int lobes) {
  Range range;
  for (const CellBox& slab : slabs_of(all_nodes(from))) {
    for (const float value : values_in(source, slab)) range.cover({value, value});
  }
  return changed(Resampler(source, from, to, lobes),
                 [range](float value) { return std::clamp(value, range.low, range.high); });
}

}  // namespace

Grid grid_for_band(const Problem& problem, const Survey& survey,
                   const std::optional<double>& max_frequency, double lag) {
  const double edge = band_edge(problem.wavelet, 0.99);
  const double top = std::min(edge, max_frequency.value_or(edge));
  double duration = 0;
  for (std::size_t shot = 0; shot < survey.shots(); ++shot)
    duration = std::max(duration, survey.time(shot).end());

  const Stencil stencil(problem.solver.order);
  double points = fewest_points_per_wavelength;
  while (points < 100 && stencil.phase_error(2 * pi / points) * top * duration > lag)
    points *= 1.01;
  const double spacing = summarise(problem.earth).slowest / (top * points);

  Grid grid = problem.earth.grid;
  double cells = 1;
  for (int axis = 0; axis < 3; ++axis) {
    if (!grid.has_axis(axis)) continue;
    const double extent = grid.extent(axis);
    const double steps = std::ceil(extent / spacing);
    const double gain = (grid.shape[axis] - 1) / steps;
    cells *= steps + 1;
    if (!(steps < 1e6 && cells * sizeof(float) < static_cast<double>(free_host_memory()))) {
      throw InputError(
          "solver.spacing",
          fmt::format("{:.3g} Hz needs a spacing of {:.3g} m, which is too fine to fit in memory",
                      top, spacing),
          "lower source.frequency or, to migrate, image.max_frequency");
    }
    if (gain >= 1 && gain < least_gain) continue;
    grid.shape[axis] = static_cast<int>(steps) + 1;
    grid.spacing[axis] = extent / steps;
  }
  return grid;
}

void regrid(EarthModel& earth, const Grid& to) {
  if (to.shape == earth.grid.shape) return;
  for (const auto member : earth_properties) {
    Property& property = earth.*member;
    if (!property.varies()) continue;
    const Volume given = [old = std::make_shared<Property>(std::exchange(property, {})),
                          from = earth.grid](const CellBox& box, float* values) {
      old->read(from, box, values);
    };
    if (member == &EarthModel::vp) {
      // The wave equation is linear in 1 / vp^2, so that is what may be averaged.
      const Volume slowness = changed(given, [](float vp) { return 1 / (vp * vp); });
      property.stored = changed(resampled_within_range(slowness, earth.grid, to, lobes_for_model),
                                [](float squared) { return 1 / std::sqrt(squared); });
    } else {
      const bool is_angle = member == &EarthModel::theta || member == &EarthModel::phi;
      property.stored = resampled_within_range(given, earth.grid, to,
                                               is_angle ? lobes_for_angles : lobes_for_model);
    }
  }
  earth.grid = to;
}

Volume regridded(const Volume& image, const Grid& from, const Grid& to) {
  return from.shape == to.shape ? image : Resampler(image, from, to, lobes_for_image);
}

}  // namespace lilliput::rtm
