// The Monte Carlo barostat (Chow and Ferguson, 1995; Aqvist et al., 2004).
#pragma once

#include <array>
#include <vector>

#include "core/random.hpp"
#include "physics/md/engine.hpp"

namespace lilliput::md {

/// P V - gamma A, in kcal/mol.
double external_energy(const PressureControl& control, const Box& box);

class VolumeMoves {
 public:
  VolumeMoves(const System& system, const DynamicsSettings& settings);

  /// Scales the box and the molecules' centres at random, and keeps that or takes it back.
  void attempt(Engine& engine, long step, const Targets& targets);

  long trials() const { return trials_; }
  long accepted() const { return accepted_; }

  std::vector<double> save() const;
  void restore(const std::vector<double>& saved);

 private:
  /// One way to change the box: these axes, all by the same factor.
  struct Move {
    std::array<bool, 3> axes;
    double reach = 0.01;  ///< the largest change in ln V
    int trials = 0;       ///< since the reach was last reviewed
    int accepted = 0;

    void record(bool was_accepted);
  };

  PressureControl control_;
  RandomStream random_;
  int molecule_count_;
  std::vector<Move> moves_;
  long trials_ = 0;
  long accepted_ = 0;
};

}  // namespace lilliput::md
