#include "physics/md/potential.hpp"

#include <utility>

namespace lilliput::md {

Potential::Potential(System system, const Box& box, const ForceSettings& settings)
    : system_(std::move(system)), box_(box) {
  settings_.forces = settings;
}

Evaluation Potential::evaluate(std::vector<Point>& positions) {
  Vectors places(positions);
  Vectors forces = places;
  const Measurement measured = evaluate(places, forces);
  positions = places.points();
  return {measured.potential, forces.points(), measured.virial};
}

Measurement Potential::evaluate(Vectors& positions, Vectors& forces) {
  if (!engine_) {
    engine_ = make_engine(system_, {positions.points(), {}, box_, 0}, settings_);
    engine_->reorder();
  }
  return engine_->evaluate_at(positions, forces);
}

}  // namespace lilliput::md
