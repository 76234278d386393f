// The source's time function.
#pragma once

#include <vector>

namespace lilliput::rtm {

/// Band-limited samples of w(t) at t = 0, interval, ...; zero after the last.
struct Wavelet {
  double interval = 0;  ///< seconds
  std::vector<float> samples;
};

/// (1 - 2a) exp(-a), with a = (pi frequency (t - delay))^2.
Wavelet ricker(double frequency, double delay);

/// The frequency in Hz below which this fraction of the wavelet's energy lies.
double band_edge(const Wavelet& wavelet, double energy_fraction);

}  // namespace lilliput::rtm
