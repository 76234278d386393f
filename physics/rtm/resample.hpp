// Moves traces between the survey's clock and the solver's, and removes time dispersion on the way.
//
// Leapfrog treats a frequency W as if it were w = (2 / dt) sin(W dt / 2). So give it at W what the
// input holds at w, and read at W what belongs at w: the length of the step then leaves no trace
// (Koene et al. 2018, Geophysical Journal International 213, 169).
#pragma once

#include <cstdint>
#include <vector>

#include "physics/rtm/survey.hpp"

namespace lilliput::rtm {

/// A low-pass filter that falls as a cosine from `pass` to `stop`, in Hz.
struct Band {
  double pass = 0;
  double stop = 0;

  /// The same, narrowed if need be so that nothing passes above `limit`.
  [[nodiscard]] Band below(double limit) const;
  [[nodiscard]] double response(double frequency) const;
};

/// The frequency at which leapfrog must oscillate to act as `frequency` does.
double stepped_frequency(double frequency, double dt);

struct Resampling {
  enum class Warp : std::uint8_t { none, into_steps, out_of_steps };

  TimeAxis from;
  TimeAxis to;
  Band band;
  Warp warp = Warp::none;
  double dt = 0;  ///< of the solver, whose first step is at the start of its own axis
  double gain = 1;
  bool differentiate = false;
  double fade = 0;  ///< seconds over which the end of the input is tapered
};

/// Applies it to each of the traces, which lie one after another.
std::vector<float> resample(const std::vector<float>& traces, const Resampling& how);

}  // namespace lilliput::rtm
