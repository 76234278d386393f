#include "physics/rtm/reach.hpp"

#include <algorithm>
#include <cmath>

#include "physics/rtm/footprint.hpp"

namespace lilliput::rtm {
namespace {

/// A box whose top and bottom move at the fastest speed of their own depths, and whose sides move
/// at the fastest speed between them.
class Front {
 public:
  Front(const Domain& domain, const Plan& plan, const Bounds& start, double margin)
      : domain_(domain), plan_(plan), margin_(margin) {
    for (int axis = 0; axis < 3; ++axis) {
      low_[axis] = domain.position(start.low, axis) - footprint_radius;
      high_[axis] = domain.position(start.high, axis) + footprint_radius;
      const double cells_per_step = plan.dt / domain.grid.spacing[axis];
      pace_[axis] = cells_per_step * domain.stencil.signal_speed(plan.fastest * cells_per_step);
    }
    fastest_ = fastest_between(low_[z_axis], high_[z_axis]);
  }

  void advance() {
    const double up = fastest_between(low_[z_axis], low_[z_axis]);
    const double down = fastest_between(high_[z_axis], high_[z_axis]);
    fastest_ = std::max({fastest_, up, down});
    for (int axis = 0; axis < 3; ++axis) {
      low_[axis] -= pace_[axis] * (axis == z_axis ? up : fastest_);
      high_[axis] += pace_[axis] * (axis == z_axis ? down : fastest_);
    }
  }

  [[nodiscard]] Box box() const {
    Box box{};
    for (int axis = 0; axis < 3; ++axis) {
      const double cells = domain_.grid.shape[axis];
      box.low[axis] = static_cast<int>(std::clamp(low_[axis] - margin_, 0.0, cells));
      box.high[axis] = static_cast<int>(std::clamp(high_[axis] + margin_ + 1, 0.0, cells));
    }
    box.low[z_axis] = round_down(box.low[z_axis], granule_);
    box.high[z_axis] = round_up(box.high[z_axis], granule_);
    return box;
  }

 private:
  /// Looks a stencil's radius further, as a wave feels a fast layer before it gets there.
  [[nodiscard]] double fastest_between(double top, double bottom) const {
    const auto at = [&](double z) {
      const double inside =
          std::clamp<double>(z, domain_.aperture.low[z_axis], domain_.aperture.high[z_axis] - 1);
      return plan_.earth.fastest_by_depth.begin() +
             (static_cast<int>(inside) + domain_.first[z_axis]);
    };
    return *std::max_element(at(top - domain_.stencil.radius),
                             at(bottom + domain_.stencil.radius) + 1);
  }

  const Domain& domain_;
  const Plan& plan_;
  double margin_;
  int granule_ = row_rule().granule;
  Point low_{};
  Point high_{};
  Point pace_{};  ///< cells a step, for each m/s
  double fastest_ = 0;
};

}  // namespace

std::vector<Box> active_boxes(const Domain& domain, const Plan& plan, const ShotGeometry& shot,
                              int steps) {
  // On a grid, a front has a precursor whose length grows as the cube root of the steps taken.
  const double margin = 4 + std::cbrt(steps);
  std::vector<Box> boxes(steps + 1);
  Front from_source(domain, plan, Bounds({shot.source}), margin);
  for (Box& box : boxes) {
    box = from_source.box();
    from_source.advance();
  }
  Front from_receivers(domain, plan, Bounds(shot.receivers), margin);
  for (auto box = boxes.rbegin(); box != boxes.rend(); ++box) {
    *box = intersection(*box, from_receivers.box());
    from_receivers.advance();
  }
  return boxes;
}

}  // namespace lilliput::rtm
