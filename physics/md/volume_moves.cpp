#include "physics/md/volume_moves.hpp"

#include <algorithm>
#include <cmath>

#include "physics/md/motion/coupling.hpp"
#include "physics/md/units.hpp"

namespace lilliput::md {
namespace {

int count_molecules(const System& system) {
  const std::vector<int> molecules = molecule_of_each_atom(system);
  return *std::max_element(molecules.begin(), molecules.end()) + 1;
}

}  // namespace

VolumeMoves::VolumeMoves(const System& system, const DynamicsSettings& settings)
    : control_(settings.pressure),
      random_{settings.seed, Purpose::volume_moves},
      molecule_count_(count_molecules(system)) {
  const int normal = control_.normal_axis;
  const auto along = [](int axis) { return Move{{axis == 0, axis == 1, axis == 2}}; };
  if (control_.scaling == Scaling::isotropic) {
    moves_ = {Move{{true, true, true}}};
  } else if (control_.scaling == Scaling::anisotropic) {
    moves_ = {along(0), along(1), along(2)};
  } else {
    moves_ = {along(normal), Move{{normal != 0, normal != 1, normal != 2}}};
  }
}

double external_energy(const PressureControl& control, const Box& box) {
  const double lateral_deficit = tension_as_pressure(control, box.lengths[control.normal_axis]);
  return (control.target - lateral_deficit) * volume_of(box) / bar_per_energy_density;
}

void VolumeMoves::attempt(Engine& engine, long step, const Targets& targets) {
  const auto chance = random_.uniform<double>(step, 0);
  Move& move = moves_[static_cast<std::size_t>(chance[0] * static_cast<double>(moves_.size()))];
  const double growth = move.reach * (2 * chance[1] - 1);  // in ln V
  const double factor =
      std::exp(growth / static_cast<double>(std::count(move.axes.begin(), move.axes.end(), true)));

  const double before = engine.potential_energy(targets) + external_energy(control_, engine.box());
  engine.scale_box(
      {move.axes[0] ? factor : 1, move.axes[1] ? factor : 1, move.axes[2] ? factor : 1});
  const double after = engine.potential_energy(targets) + external_energy(control_, engine.box());

  // Steps even in ln V give the N molecules' centres a weight of V^(N + 1).
  const double thermal = boltzmann * targets.temperature;
  const bool accept =
      after - before < thermal * ((molecule_count_ + 1) * growth - std::log(chance[2]));
  if (!accept) engine.undo_scale_box();
  move.record(accept);
  ++trials_;
  accepted_ += accept ? 1 : 0;
}

std::vector<double> VolumeMoves::save() const {
  std::vector<double> saved{static_cast<double>(trials_), static_cast<double>(accepted_)};
  for (const Move& move : moves_) {
    saved.insert(saved.end(), {move.reach, static_cast<double>(move.trials),
                               static_cast<double>(move.accepted)});
  }
  return saved;
}

void VolumeMoves::restore(const std::vector<double>& saved) {
  std::size_t next = 0;
  trials_ = std::lround(saved.at(next++));
  accepted_ = std::lround(saved.at(next++));
  for (Move& move : moves_) {
    move.reach = saved.at(next++);
    move.trials = static_cast<int>(saved.at(next++));
    move.accepted = static_cast<int>(saved.at(next++));
  }
}

void VolumeMoves::Move::record(bool was_accepted) {
  constexpr int review_after = 10;
  constexpr double longest_reach = 0.03;
  accepted += was_accepted ? 1 : 0;
  if (++trials < review_after) return;
  if (4 * accepted < trials) reach /= accepted == 0 ? 1.5 : 1.1;
  if (4 * accepted > 3 * trials) reach = std::min(1.1 * reach, longest_reach);
  trials = accepted = 0;
}

}  // namespace lilliput::md
