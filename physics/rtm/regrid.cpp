#include "physics/rtm/regrid.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/error.hpp"
#include "core/host_loop.hpp"
#include "core/large_vector.hpp"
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

void resample_axis(std::vector<float>& values, Index3& shape, int axis, int nodes, int lobes) {
  const Index before = shape[axis];
  const Index inner =
      std::accumulate(shape.begin() + axis + 1, shape.end(), Index{1}, std::multiplies<>());
  const Index outer = static_cast<Index>(values.size()) / before / inner;
  const auto taps = taps_between(shape[axis], nodes, lobes);
  std::vector<float> result = large_vector<float>(outer * nodes * inner);
  for_each_run_on_host("rtm::regrid", outer * nodes, [&](Index first, Index last) {
    for (Index line = first; line < last; ++line) {
      float* const to = &result[line * inner];
      const float* const from = &values[line / nodes * before * inner];
      for (const Tap& tap : taps[line % nodes]) {
        for (Index n = 0; n < inner; ++n) to[n] += tap.weight * from[tap.node * inner + n];
      }
    }
  });
  values = std::move(result);
  shape[axis] = nodes;
}

void resample(std::vector<float>& values, const Grid& from, const Grid& to, int lobes) {
  // The pass along z cannot use vectors, so it runs while the array is smallest.
  Index3 shape = from.shape;
  for (const int axis : to.cells() < from.cells() ? Index3{0, 1, 2} : Index3{2, 1, 0}) {
    if (shape[axis] != to.shape[axis]) resample_axis(values, shape, axis, to.shape[axis], lobes);
  }
}

/// Ringing at a sharp contrast must not make up a value that the model does not have.
void resample_within_range(std::vector<float>& values, const Grid& from, const Grid& to,
                           int lobes) {
  if (values.empty()) return;
  const auto extremes = std::minmax_element(values.begin(), values.end());
  const float low = *extremes.first;
  const float high = *extremes.second;
  resample(values, from, to, lobes);
  for (float& value : values) value = std::clamp(value, low, high);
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
  // The wave equation is linear in 1 / vp^2, so that is what may be averaged.
  for (float& vp : earth.vp.values) vp = 1 / (vp * vp);
  for (Property* property : {&earth.vp, &earth.epsilon, &earth.delta}) {
    resample_within_range(property->values, earth.grid, to, lobes_for_model);
  }
  for (float& vp : earth.vp.values) vp = 1 / std::sqrt(vp);
  for (Property* angle : {&earth.theta, &earth.phi}) {
    resample_within_range(angle->values, earth.grid, to, lobes_for_angles);
  }
  earth.grid = to;
}

void regrid(std::vector<float>& image, const Grid& from, const Grid& to) {
  resample(image, from, to, lobes_for_image);
}

}  // namespace lilliput::rtm
