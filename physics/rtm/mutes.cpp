#include "physics/rtm/mutes.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace lilliput::rtm {
namespace {

/// Multiplies values at first, first + step, ... by 0 up to `start`, and by a raised cosine from
/// there to `start + length`.
void fade_in(float* values, std::size_t count, double first, double step, double start,
             double length) {
  for (std::size_t n = 0; n < count; ++n) {
    const double past = first + step * static_cast<double>(n) - start;
    if (past >= length) return;
    values[n] *= past <= 0 ? 0.0F : static_cast<float>(0.5 - 0.5 * std::cos(M_PI * past / length));
  }
}

}  // namespace

DirectMute direct_mute_for(const Wavelet& wavelet, double speed) {
  std::vector<double> energy(wavelet.samples.begin(), wavelet.samples.end());
  for (double& value : energy) value *= value;
  std::partial_sum(energy.begin(), energy.end(), energy.begin());
  const auto passed = std::lower_bound(energy.begin(), energy.end(), 0.9999 * energy.back());
  return {speed, wavelet.start + wavelet.interval * static_cast<double>(passed - energy.begin()),
          1 / band_edge(wavelet, 0.5)};
}

void mute_direct_arrivals(const DirectMute& mute, Gather& gather) {
  const Point& source = gather.geometry.source;
  const TimeAxis& time = gather.time;
  float* trace = gather.samples.data();
  for (const Point& receiver : gather.geometry.receivers) {
    const double distance =
        std::hypot(receiver[0] - source[0], receiver[1] - source[1], receiver[2] - source[2]);
    fade_in(trace, time.samples, time.start, time.interval, distance / mute.speed + mute.time,
            mute.taper);
    trace += time.samples;
  }
}

std::vector<double> water_bottom(const EarthModel& earth, double water_speed) {
  const std::size_t nodes = earth.grid.shape[z_axis];
  std::vector<double> depths;
  for_each_slab(earth, [&](const EarthModel& slab, int /*first_x*/) {
    for (std::size_t top = 0; top < slab.grid.cells(); top += nodes) {
      std::size_t z = 0;
      while (z < nodes && slab.vp[top + z] <= water_speed) ++z;
      depths.push_back(static_cast<double>(z) * earth.grid.spacing[z_axis]);
    }
  });
  return depths;
}

void mute_above(const std::vector<double>& depths, const Grid& grid, std::vector<float>& image) {
  const std::size_t nodes = grid.shape[z_axis];
  const double step = grid.spacing[z_axis];
  for (std::size_t column = 0; column < depths.size(); ++column) {
    if (depths[column] <= 0) continue;
    fade_in(&image[column * nodes], nodes, 0, step, depths[column] - 4 * step, 4 * step);
  }
}

}  // namespace lilliput::rtm
