#include "physics/md/ramps.hpp"

#include <algorithm>
#include <cmath>

namespace lilliput::md {
namespace {

double value_at(const Ramp& ramp, long step) {
  if (ramp.last_step <= ramp.first_step) return ramp.first_value;
  const long stair = std::max(ramp.increment, 1L);
  const long length = ramp.last_step - ramp.first_step;
  const long stairs_climbed = (step - ramp.first_step) / stair;
  if (ramp.geometric) {
    const long stairs = std::max(length / stair, 1L);
    const double share = static_cast<double>(stairs_climbed) / static_cast<double>(stairs);
    return ramp.first_value * std::pow(ramp.last_value / ramp.first_value, share);
  }
  const double share = static_cast<double>(stairs_climbed * stair) / static_cast<double>(length);
  return ramp.first_value + share * (ramp.last_value - ramp.first_value);
}

}  // namespace

double ramped(const std::vector<Ramp>& ramps, Ramp::Quantity quantity, long step,
              double otherwise) {
  double value = otherwise;
  for (const Ramp& ramp : ramps) {
    const bool covers = step >= ramp.first_step && (ramp.last_step == 0 || step <= ramp.last_step);
    if (ramp.quantity == quantity && covers) value = value_at(ramp, step);
  }
  return value;
}

}  // namespace lilliput::md
