#include "core/amdahl.hpp"

#include <algorithm>
#include <cmath>

namespace lilliput {

Amdahl Amdahl::fit(const std::vector<ScalingRun>& runs) {
  // Minimises the sum of (fixed u + divided v - 1)^2, where u = 1 / t and v = 1 / (n t).
  double uu = 0, uv = 0, vv = 0, u_sum = 0, v_sum = 0;
  for (const auto& [workers, seconds] : runs) {
    const double u = 1 / seconds;
    const double v = u / workers;
    uu += u * u;
    uv += u * v;
    vv += v * v;
    u_sum += u;
    v_sum += v;
  }
  const double fixed = std::max(0.0, u_sum * vv - v_sum * uv);
  const double divided = std::max(0.0, v_sum * uu - u_sum * uv);
  return {fixed / (fixed + divided)};
}

double Amdahl::most_workers(double efficiency) const {
  return std::floor(1 + (1 / efficiency - 1) / serial);
}

}  // namespace lilliput
