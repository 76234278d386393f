// Times the propagation kernels on a made-up medium.
#pragma once

#include "physics/rtm/earth_model.hpp"

namespace lilliput::rtm {

struct KernelBenchmark {
  int size = 384;  ///< cells along each axis
  int dimensions = 3;
  int order = 8;
  Physics physics = Physics::isotropic;
  Precision precision = Precision::fp32;
  /// Whether absorbing layers lie around those cells. Their time counts, but their cells do not.
  bool layers = false;
  double seconds = 1;
};

struct KernelRate {
  double points_per_second;
  double bytes_per_point;  ///< that one pass over the fields and the model must move
};

/// Every cell is updated at every step: none is skipped.
KernelRate time_kernel(const KernelBenchmark& benchmark);

}  // namespace lilliput::rtm
