#include "physics/rtm/wavelet.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "platforms/math.hpp"
#include "platforms/signal_fft.hpp"

namespace lilliput::rtm {

Wavelet ricker(double frequency, double delay) {
  constexpr int samples_per_period = 16;
  constexpr int half_length = 23;  // beyond which it is below 1e-7
  Wavelet wavelet;
  wavelet.interval = 1 / (samples_per_period * frequency);
  wavelet.start = delay - half_length * wavelet.interval;
  for (int sample = -half_length; sample <= half_length; ++sample) {
    const double a = std::pow(pi * sample / samples_per_period, 2);
    wavelet.samples.push_back(static_cast<float>((1 - 2 * a) * std::exp(-a)));
  }
  return wavelet;
}

double band_edge(const Wavelet& wavelet, double energy_fraction) {
  constexpr int fewest_frequencies = 2048;
  SignalFft fft(
      fast_fft_length(2 * std::max(static_cast<int>(wavelet.samples.size()), fewest_frequencies)));
  std::fill_n(fft.samples(), fft.length(), 0.0);
  std::copy(wavelet.samples.begin(), wavelet.samples.end(), fft.samples());
  fft.forward();

  std::vector<double> energy(fft.frequencies());
  std::transform(fft.spectrum(), fft.spectrum() + fft.frequencies(), energy.begin(),
                 [](std::complex<double> value) { return std::norm(value); });
  std::partial_sum(energy.begin(), energy.end(), energy.begin());
  const auto edge = std::lower_bound(energy.begin(), energy.end(), energy_fraction * energy.back());
  return std::max(1.0, static_cast<double>(edge - energy.begin())) /
         (fft.length() * wavelet.interval);
}

}  // namespace lilliput::rtm
