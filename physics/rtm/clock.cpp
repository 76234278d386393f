#include "physics/rtm/clock.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "platforms/math.hpp"

namespace lilliput::rtm {

Clock::Clock(const Plan& plan, const TimeAxis& record)
    : start(plan.wavelet.start), dt(plan.dt), stride(plan.imaging_stride) {
  constexpr double most_steps = 1e8;
  const double period = 1 / plan.top_frequency;
  double duration = std::max(record.end() - start, 0.0) + period;
  if (stride == 0) {
    // Undoing time dispersion looks ahead by a few times the cube root of the steps taken.
    fade = 1.5 * period;
    duration += fade + dt * std::cbrt(duration / dt);
    const double longest = 0.5 / stepped_frequency(plan.source_band.stop, dt);
    stride = static_cast<int>(std::clamp(longest / dt, 1.0, most_steps));
  }
  if (!(duration / dt < most_steps)) {
    throw InputError(
        "solver.dt",
        fmt::format(
            "a record of {:g} s would take {:.3g} steps of dt = {:g} s, and the limit is {:g}",
            record.end(), duration / dt, dt, most_steps),
        "check that times are in seconds and spacings in metres");
  }
  steps = round_up(static_cast<int>(std::ceil(duration / dt)), stride);
}

}  // namespace lilliput::rtm
