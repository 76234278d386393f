#include "physics/rtm/absorber.hpp"

#include <algorithm>
#include <cmath>

namespace lilliput::rtm {
namespace {

/// The shear artefact cannot enter a layer, as its speed falls to zero on the way, but a layer
/// would feed it from a distance. So it is damped before it gets near.
std::vector<float> friction_profile(const Domain& domain, int axis, const Plan& plan) {
  const double most = std::min(pi * plan.top_frequency * plan.dt, 0.15);
  const int transition = domain.sides[axis][1].transition;
  std::vector<float> friction(domain.grid.shape[axis]);
  for (int position = 0; position < domain.grid.shape[axis] && transition > 0; ++position) {
    const int depth =
        std::max(domain.aperture.low[axis] - position, position + 1 - domain.aperture.high[axis]);
    friction[position] = static_cast<float>(most * std::clamp(2.0 * depth / transition, 0.0, 1.0));
  }
  return friction;
}

}  // namespace

// Along z the layers take whole vectors. The cells that this adds have sigma = 0.
Absorber::Absorber(const Domain& domain, int axis) {
  const int granule = axis == z_axis ? row_rule().granule : 1;
  const int size = domain.grid.shape[axis];
  const int size_here = domain.part.size(axis);
  const int start = domain.part.low[axis];
  low = std::clamp(round_up(domain.sides[axis][0].layer, granule) - start, 0, size_here);
  high =
      std::clamp(round_down(size - domain.sides[axis][1].layer, granule) - start, low, size_here);
  cells = low + size_here - high;
  memory_size = round_up<Index>(3 * domain.part.cells() / size_here * cells, row_rule().alignment);
}

// sigma grows as the cube of the depth into the layer.
Absorber::Absorber(const Domain& domain, int axis, const std::array<Range, 2>& face_speeds,
                   const Plan& plan)
    : Absorber(domain, axis) {
  friction = friction_profile(domain, axis, plan);
  const int size = domain.grid.shape[axis];
  const double h = domain.grid.spacing[axis];
  keep.assign(size, 1);
  slope.assign(size, 0);
  for (const int end : {0, 1}) {
    const int thickness = domain.sides[axis][end].layer;
    if (thickness == 0) continue;
    const double speed = std::sqrt(double{face_speeds[end].low} * face_speeds[end].high);
    const double courant = speed * plan.dt / h;
    const double outermost = 4 * layer_strength(thickness) / thickness * courant;
    const double outwards = (end == 0 ? -1 : 1) * domain.grid.spacing[z_axis] / h;
    for (int depth = 1; depth <= thickness; ++depth) {
      const int position = end == 0 ? thickness - depth : size - 1 - thickness + depth;
      const double sigma_dt = outermost * std::pow(static_cast<double>(depth) / thickness, 3);
      keep[position] = static_cast<float>(1 / (1 + sigma_dt));
      slope[position] = static_cast<float>(outwards * 3 * sigma_dt / depth);
    }
  }
}

}  // namespace lilliput::rtm
