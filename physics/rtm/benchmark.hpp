// Times the propagation kernels on a made-up medium.
#pragma once

#include "core/group.hpp"
#include "core/roofline/roofline.hpp"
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

/// Every cell is updated at every step: none is skipped. The bytes are those of one pass over the
/// fields and the model, shared among the steps that it takes.
KernelTiming time_kernel(const KernelBenchmark& benchmark);

struct StepTiming {
  double points_per_second;
  double bytes_per_point;
  double waiting;  ///< the share of this rank's time that it waited for halos
  double copying;  ///< and that it packed, moved and unpacked them
  Index3 parts;    ///< along each axis
};

/// The same steps, on a grid that a crew shares. Collective.
StepTiming time_steps(const KernelBenchmark& benchmark, const Group& crew);

}  // namespace lilliput::rtm
