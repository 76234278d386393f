// Mutes: of direct arrivals before migration, and of the shallow image after it.
#pragma once

#include <vector>

#include "physics/rtm/earth_model.hpp"
#include "physics/rtm/survey.hpp"
#include "physics/rtm/wavelet.hpp"

namespace lilliput::rtm {

/// Zeroes a trace until distance / speed + time, then raises it to full strength over `taper`.
struct DirectMute {
  double speed = 0;  ///< m/s
  double time = 0;   ///< seconds
  double taper = 0;  ///< seconds
};

/// The mute that just lets this wavelet's direct wave pass by.
DirectMute direct_mute_for(const Wavelet& wavelet, double speed);

void mute_direct_arrivals(const DirectMute& mute, Gather& gather);

/// For each column of the grid, the depth of its first node that is faster than `water_speed`.
std::vector<double> water_bottom(const EarthModel& earth, double water_speed);

/// Keeps each column of an image from its own depth down, and fades it out over four cells above.
void mute_above(const std::vector<double>& depths, const Grid& grid, std::vector<float>& image);

}  // namespace lilliput::rtm
