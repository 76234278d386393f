#include "physics/md/minimise.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/error.hpp"
#include "physics/md/descent.hpp"
#include "physics/md/potential.hpp"
#include "physics/md/restrictions.hpp"

namespace lilliput::md {
namespace {

constexpr double longest_move = 0.25;   ///< A, for any atom in one cycle
constexpr double shortest_move = 1e-7;  ///< A; what single precision can still tell apart
constexpr double clash_force = 2000;    ///< kcal/mol/A; no quadratic describes the energy above it

struct Spot {
  Vectors positions;
  Vectors forces;  ///< less what the constraints cancel
  Energies energies;
  bool clashes;
};

/// Clashes differ by orders of magnitude. With their forces cut to one size, all open up at once.
Vectors clipped(Vectors forces) {
  clip(forces, clash_force);
  scale(forces, longest_move / clash_force);
  return forces;
}

/// Each cycle costs one evaluation: it tries a step, and either takes it or shortens the next.
class Minimiser {
 public:
  Minimiser(const System& system, const State& state, const MinimisationSettings& settings)
      : potential_(system, state.box, settings.forces),
        restrictions_(system.constraints, system.atom_count()),
        reach_(std::min(settings.first_step, longest_move)) {
    Vectors positions(state.positions);
    // A single cycle is asked for to learn the energy of the coordinates as they are.
    if (settings.max_cycles > 1) restrictions_.satisfy(positions);
    here_ = evaluate(std::move(positions));
    if (!std::isfinite(here_.energies.total() + dot(here_.forces, here_.forces))) {
      throw RunError("cycle 1", "the energy or a force is not finite",
                     "look for atoms at the same place, with cpptraj's check");
    }
  }

  [[nodiscard]] const Spot& here() const { return here_; }
  [[nodiscard]] bool is_stuck() const { return reach_ < shortest_move; }

  void cycle(bool steepest) {
    const bool clashing = here_.clashes;
    if (steepest) curvature_.forget();
    const Vectors step = clashing ? clipped(here_.forces) : curvature_.step(here_.forces);
    const double whole_length = longest(step);
    const double length = std::min(whole_length, reach_);
    Vectors positions = here_.positions;
    add_scaled(positions, length / whole_length, step);
    restrictions_.satisfy(positions);
    Spot there = evaluate(std::move(positions));

    Vectors move = there.positions;
    add_scaled(move, -1, here_.positions);
    if (!is_better(there, move, clashing)) {
      reach_ = length / 3;
      if (++failures_ > 1) curvature_.forget();
      return;
    }
    failures_ = 0;
    reach_ = std::min(2 * reach_, longest_move);
    if (clashing || there.clashes) {
      curvature_ = {};
    } else {
      add_scaled(here_.forces, -1, there.forces);
      curvature_.learn(std::move(move), std::move(here_.forces));
    }
    here_ = std::move(there);
  }

  [[nodiscard]] double rms_gradient() const {
    return std::sqrt(dot(here_.forces, here_.forces) / (3.0 * here_.forces.size()));
  }

  [[nodiscard]] MinimisationReport report(long cycle) const {
    const std::vector<Point> forces = here_.forces.points();
    MinimisationReport report{cycle, here_.energies};
    report.rms_gradient = rms_gradient();
    for (int atom = 0; atom < here_.forces.size(); ++atom) {
      for (const double component : forces[atom]) {
        if (std::abs(component) <= report.max_gradient) continue;
        report.max_gradient = std::abs(component);
        report.max_gradient_atom = atom;
      }
    }
    return report;
  }

 private:
  Spot evaluate(Vectors positions) {
    Vectors forces = positions;
    const Energies energies = potential_.evaluate(positions, forces).potential;
    restrictions_.project(positions, forces);
    const bool clashes = longest(forces) > clash_force;
    return {std::move(positions), std::move(forces), energies, clashes};
  }

  /// The energy jumps as pairs cross the cutoff, and is capped in a clash. Where it cannot tell,
  /// the work that the forces did along the move decides.
  [[nodiscard]] bool is_better(const Spot& there, const Vectors& move, bool clashing) const {
    const double rise = there.energies.total() - here_.energies.total();
    const double work = (dot(here_.forces, move) + dot(there.forces, move)) / 2;
    const double noise = (clashing ? 1e-2 : 2e-6) * std::abs(here_.energies.total());
    return std::isfinite(rise + work) && (rise < -noise || (rise <= noise && work > 0));
  }

  Potential potential_;
  Restrictions restrictions_;
  Spot here_{};
  Curvature curvature_;
  double reach_;  ///< the furthest that an atom may move in the next cycle
  int failures_ = 0;
};

void tell(MinimisationSink& sink, const Minimiser& minimiser, long cycle, const State& start,
          const OutputIntervals& every) {
  const Spot& spot = minimiser.here();
  const auto if_due = [&](long interval, const Vectors& vectors) {
    return is_due(cycle, interval) ? vectors.points() : std::vector<Point>{};
  };
  if (cycle == 1 || is_due(cycle, every.energies)) sink.energies(minimiser.report(cycle));
  if (is_due(cycle, every.positions) || is_due(cycle, every.forces)) {
    sink.frame({cycle,
                start.time,
                start.box,
                if_due(every.positions, spot.positions),
                {},
                if_due(every.forces, spot.forces)});
  }
  if (is_due(cycle, every.restart)) {
    sink.restart(cycle, {spot.positions.points(), {}, start.box, start.time});
  }
}

}  // namespace

MinimisationReport minimise(const System& system, State& state,
                            const MinimisationSettings& settings, MinimisationSink& sink) {
  Minimiser minimiser(system, state, settings);
  for (long cycle = 1;; ++cycle) {
    tell(sink, minimiser, cycle, state, settings.output);
    if (cycle >= settings.max_cycles || minimiser.rms_gradient() <= settings.gradient_tolerance ||
        minimiser.is_stuck() || !sink.keep_going(cycle)) {
      state.positions = minimiser.here().positions.points();
      state.velocities.clear();
      return minimiser.report(cycle);
    }
    minimiser.cycle(cycle < settings.steepest_cycles);
  }
}

}  // namespace lilliput::md
