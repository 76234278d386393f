// The medium, as the user gives it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "physics/rtm/grid.hpp"

namespace lilliput::rtm {

enum class Physics : std::uint8_t { isotropic, vti, tti };

/// How the kernels hold the earth model. Arithmetic and wavefields are always fp32.
enum class Precision : std::uint8_t { fp32, fx16, fp16, fp16n };

/// One value for each node of the grid or, if `values` is empty, `uniform` everywhere.
struct Property {
  float uniform = 0;
  std::vector<float> values;

  [[nodiscard]] float operator[](std::size_t cell) const {
    return values.empty() ? uniform : values[cell];
  }
};

struct EarthModel {
  Grid grid;
  Physics physics = Physics::isotropic;
  Precision precision = Precision::fp32;
  Property vp;       ///< m/s, along the symmetry axis
  Property epsilon;  ///< Thomsen's; VTI and TTI
  Property delta;
  Property theta;  ///< degrees; the axis is (sin theta cos phi, sin theta sin phi, cos theta)
  Property phi;    ///< degrees from the grid's x axis; 3-D TTI
};

}  // namespace lilliput::rtm
