#include "physics/md/potential.hpp"

#include "physics/md/engine.hpp"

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
  auto& [system, box, settings, engine] = *implementation_;
  if (!engine) {
    engine = make_engine(system, {positions, {}, box, 0}, settings);
    engine->reorder();
  }
  engine->set_positions(positions);
  if (!system.extra_points.empty()) positions = engine->positions();
  const Measurement measured = engine->evaluate({});
  return {measured.potential, engine->forces(), measured.virial};
}

}  // namespace lilliput::md
