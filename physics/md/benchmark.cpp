#include "physics/md/benchmark.hpp"

#include <algorithm>
#include <cmath>

#include "core/timetable.hpp"
#include "physics/md/engine.hpp"
#include "physics/md/plan.hpp"

namespace lilliput::md {
namespace {

/// The best of a few tries, each of a twentieth of a second or more.
double calls_per_second(Engine& engine, Phase phase) {
  double best = 0;
  for (int times = 1, tries = 0; tries < 3;) {
    const Stopwatch clock;
    engine.repeat(phase, times);
    const double seconds = clock.seconds();
    best = std::max(best, times / seconds);
    seconds < 0.05 ? times *= 2 : ++tries;
  }
  return best;
}

}  // namespace

std::vector<KernelTiming> time_kernels(const System& system, const State& state) {
  DynamicsSettings settings;
  settings.time_step = 1e-9;  // the atoms stay where the pair list has them
  const Plan plan = make_plan(system, state.box, settings.forces);
  const auto engine = make_engine(system, state, settings);
  engine->reorder();
  engine->evaluate({});

  const double atoms = system.atom_count();
  const double pairs =
      atoms / 2 * atoms * (4 * pi / 3) * std::pow(settings.forces.cutoff, 3) / volume_of(state.box);
  const double points = 1.0 * plan.grid[0] * plan.grid[1] * plan.grid[2];
  const double mesh_bytes = sizeof(float) * points / atoms;
  const double order = plan.spline_order;
  const double splines = 3 * 2 * order * order;
  const auto timed = [&](Phase phase, const char* name, const char* item, double items,
                         double bytes, double operations) {
    return KernelTiming{name, item, items * calls_per_second(*engine, phase), bytes, operations};
  };
  return {
      // A list entry serves eight atoms. The distance takes 9 operations, the screening 24, and the
      // forces on both atoms 11; most pairs in water have no Lennard-Jones term.
      timed(Phase::pairs, "md pair forces", "pair", pairs, 0.5 + 80 * atoms / pairs, 44),
      timed(Phase::spread, "md charge spreading", "atom", atoms, 16 + mesh_bytes,
            splines + (2 * order + 1) * order * order),
      // There and back, at 2 N log2 N operations for each real transform.
      timed(Phase::solve, "md FFTs and convolution", "point", points, 8, 4 * std::log2(points)),
      timed(Phase::gather, "md force gathering", "atom", atoms, 32 + mesh_bytes,
            2 * splines + (4 * order + 6) * order * order),
      // Position, velocity and force are read and written, at 32 bytes each; three rows of 16 go
      // one way, and two more if the mesh has its own.
      timed(Phase::update, "md update and SETTLE", "atom", atoms, mesh_uses_slots() ? 240 : 272,
            150),
  };
}

}  // namespace lilliput::md
