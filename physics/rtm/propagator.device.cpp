#include "physics/rtm/propagator.hpp"

#include <cmath>

#include "physics/rtm/absorber.hpp"
#include "physics/rtm/reach.hpp"
#include "physics/rtm/sizes.hpp"

namespace lilliput::rtm {
namespace {

void set_weights(Step& step, const Domain& domain, const Plan& plan) {
  const double axis_unit = step.medium.storage() == Storage::fixed_point ? axis_fraction : 1;
  for (int axis = 0; axis < 3; ++axis) {
    const double ratio = domain.grid.spacing[z_axis] / domain.grid.spacing[axis];
    double centre = 0;
    for (int k = 1; k <= step.radius; ++k) {
      step.first[axis][k] = static_cast<float>(domain.stencil.first[k] * ratio);
      step.second[axis][k] = static_cast<float>(domain.stencil.second[k] * ratio * ratio);
      centre -= 2.0 * step.second[axis][k];
    }
    // Rounded down, as weights with a positive sum would make a constant field grow.
    const auto nearest = static_cast<float>(centre);
    step.second[axis][0] = nearest > centre ? std::nextafter(nearest, 2 * nearest) : nearest;
    if (step.physics != Physics::tti || !domain.grid.has_axis(axis)) continue;
    const auto slope = domain.stencil.slope_weights(2 * pi * plan.top_frequency *
                                                    domain.grid.spacing[axis] / plan.slowest);
    for (int k = 1; k <= max_slope_radius; ++k)
      step.slope[axis][k] = static_cast<float>(slope[k] * ratio * axis_unit);
  }
}

}  // namespace

Propagator::Propagator(const Problem& problem, const Plan& job_plan, const ShotGeometry& shot,
                       const TimeAxis& record)
    : plan(job_plan),
      clock(plan, record),
      domain(problem, plan, shot, clock.duration()),
      medium(exec, problem.earth, plan, domain, shot.source),
      active(active_boxes(domain, plan, shot, clock.steps)) {
  step.physics = problem.earth.physics;
  step.radius = domain.stencil.radius;
  step.has_y = domain.grid.has_axis(y_axis);
  step.layout = domain.layout;
  step.medium = medium.coefficients();
  set_weights(step, domain, plan);

  // Below this angular frequency the layers stop damping, which keeps them stable for ever.
  const double alpha = 0.1 * plan.top_frequency;
  step.fade = static_cast<float>(std::exp(-alpha * plan.dt));
  const auto keep = [&](const Array<float>& array) { return arrays.emplace_back(array).data(); };
  for (int axis = 0; axis < 3; ++axis) {
    const Absorber absorber(domain, axis, medium.face_speeds(axis), plan);
    const int start = domain.part.low[axis];
    step.layers[axis] = {absorber.low,
                         absorber.high,
                         absorber.cells,
                         keep(upload(exec, "rtm::layer::keep", absorber.keep)) + start,
                         keep(upload(exec, "rtm::layer::slope", absorber.slope)) + start,
                         keep(upload(exec, "rtm::layer::friction", absorber.friction)) + start,
                         nullptr};
  }
}

}  // namespace lilliput::rtm
