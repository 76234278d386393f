// The earth model of one shot as the kernels read it: on the shot's grid, in the chosen precision.
#pragma once

#include <cstddef>

#include "core/array.hpp"
#include "physics/rtm/domain.hpp"
#include "physics/rtm/step.hpp"

namespace lilliput::rtm {

class Medium {
 public:
  Medium(const Exec& exec, const EarthModel& earth, const Plan& plan, const Domain& domain,
         const Point& source);

  [[nodiscard]] const Coefficients& coefficients() const { return coefficients_; }

 private:
  Coefficient hold(const Exec& exec, Precision precision, const Layout& layout, Range range);

  std::vector<Array<float>> floats_;
  std::vector<Array<std::int16_t>> codes_;
  Coefficients coefficients_{};
};

}  // namespace lilliput::rtm
