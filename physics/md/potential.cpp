#include "physics/md/potential.hpp"

namespace lilliput::md {

struct Potential::Implementation {
  System system;
  Box box;
  DynamicsSettings settings;
  std::unique_ptr<Engine> engine;  ///< made at the first positions, from which it sizes its lists
};

Potential::Potential(const System& system, const Box& box, const ForceSettings& settings)
    : implementation_(new Implementation{system, box, {}, nullptr}) {
  implementation_->settings.forces = settings;
}

Potential::~Potential() = default;

Evaluation Potential::evaluate(std::vector<Point>& positions) {
  Vectors places(positions);
  Vectors forces = places;
  const Measurement measured = evaluate(places, forces);
  positions = places.points();
  return {measured.potential, forces.points(), measured.virial};
}

Measurement Potential::evaluate(Vectors& positions, Vectors& forces) {
  auto& [system, box, settings, engine] = *implementation_;
  if (!engine) {
    engine = make_engine(system, {positions.points(), {}, box, 0}, settings);
    engine->reorder();
  }
  return engine->evaluate_at(positions, forces);
}

}  // namespace lilliput::md
