// The source's time function.
#pragma once

#include <vector>

namespace lilliput::rtm {

/// Band-limited samples of w(t) at t = start, start + interval, ...; zero before and after.
struct Wavelet {
  double interval = 0;  ///< seconds
  std::vector<float> samples;
  double start = 0;
};

/// (1 - 2a) exp(-a), with a = (pi frequency (t - delay))^2. If the delay is too short to hold its
/// first half, it starts before t = 0.
Wavelet ricker(double frequency, double delay);

/// The frequency in Hz below which this fraction of the wavelet's energy lies.
double band_edge(const Wavelet& wavelet, double energy_fraction);

}  // namespace lilliput::rtm
