#pragma once

#include <vector>

namespace lilliput {

struct ScalingRun {
  int workers;
  double seconds;
};

/// Amdahl's law: on n workers a job takes serial + (1 - serial) / n of its time on one.
struct Amdahl {
  double serial = 0;

  /// By least squares on the relative error of the times, and held between 0 and 1. Needs runs on
  /// two different numbers of workers at least.
  static Amdahl fit(const std::vector<ScalingRun>& runs);

  double speed_up(double workers) const { return 1 / (serial + (1 - serial) / workers); }
  /// Infinite if nothing is serial, as is the next.
  double ceiling() const { return 1 / serial; }
  /// The most workers that keep speed_up / workers at `efficiency` or above.
  double most_workers(double efficiency) const;
};

}  // namespace lilliput
