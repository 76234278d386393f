// The earth model of one shot as the kernels read it: on the shot's grid, in the chosen precision.
#pragma once

#include <array>

#include "core/array.hpp"
#include "physics/rtm/domain.hpp"
#include "physics/rtm/step.hpp"

namespace lilliput::rtm {

class Medium {
 public:
  /// Collective over the crew. Reads only the part of the model that this rank needs.
  Medium(const Exec& exec, const EarthModel& earth, const Plan& plan, const Domain& domain,
         const Point& source);

  [[nodiscard]] const Coefficients& coefficients() const { return coefficients_; }
  /// Of vp on the aperture's low and high faces across an axis.
  [[nodiscard]] const std::array<Range, 2>& face_speeds(int axis) const {
    return face_speeds_[axis];
  }

 private:
  float* new_floats(const Exec& exec, const Layout& layout);
  Coefficient hold(const Exec& exec, Precision precision, const Layout& layout, Range range,
                   float neutral);

  std::vector<Array<float>> floats_;
  std::vector<Array<std::int16_t>> codes_;
  Coefficients coefficients_{};
  std::array<std::array<Range, 2>, 3> face_speeds_;
};

}  // namespace lilliput::rtm
