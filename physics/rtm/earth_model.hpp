// The medium, as the user gives it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "physics/rtm/slabs.hpp"

namespace lilliput::rtm {

enum class Physics : std::uint8_t { isotropic, vti, tti };

/// How the kernels hold the earth model. Arithmetic and wavefields are always fp32.
enum class Precision : std::uint8_t { fp32, fx16, fp16, fp16n };

/// One value for each node of the grid, `stored` outside memory or held in `values`. With neither,
/// it is `uniform` everywhere.
struct Property {
  float uniform = 0;
  std::vector<float> values;
  Volume stored;

  [[nodiscard]] bool varies() const { return stored || !values.empty(); }
  /// Not for one that is stored.
  [[nodiscard]] float operator[](std::size_t cell) const {
    return values.empty() ? uniform : values[cell];
  }
  /// The values in a box of the grid, for one that varies.
  void read(const Grid& grid, const CellBox& box, float* result) const;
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

inline constexpr std::array earth_properties{&EarthModel::vp, &EarthModel::epsilon,
                                             &EarthModel::delta, &EarthModel::theta,
                                             &EarthModel::phi};

/// Reads the stored properties into memory.
void load(EarthModel& earth);
bool is_loaded(const EarthModel& earth);

/// Shows the model in order as smaller ones that are in memory, each with the x at which it starts.
void for_each_slab(const EarthModel& earth,
                   const std::function<void(const EarthModel& slab, int first_x)>& visit);

}  // namespace lilliput::rtm
