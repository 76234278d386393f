#include "physics/md/descent.hpp"

#include <algorithm>
#include <utility>

namespace lilliput::md {

void Curvature::learn(Vectors move, Vectors force_drop) {
  constexpr std::size_t memory = 6;
  const double product = dot(move, force_drop);
  if (!(product > 0)) {  // the surface bends down here, so a longer step will do
    compliance_ = std::min(2 * compliance_, 1.0);
    return;
  }
  compliance_ = product / dot(force_drop, force_drop);
  moves_.push_front({std::move(move), std::move(force_drop), product});
  if (moves_.size() > memory) moves_.pop_back();
}

Vectors Curvature::step(Vectors forces) const {
  std::vector<double> shares;
  for (const Move& each : moves_) {
    shares.push_back(dot(each.move, forces) / each.product);
    add_scaled(forces, -shares.back(), each.force_drop);
  }
  Vectors step = std::move(forces);
  scale(step, compliance_);
  for (std::size_t i = moves_.size(); i-- > 0;) {
    const Move& each = moves_[i];
    add_scaled(step, shares[i] - dot(each.force_drop, step) / each.product, each.move);
  }
  return step;
}

}  // namespace lilliput::md
