#pragma once

#include <memory>
#include <vector>

#include "physics/md/engine.hpp"
#include "physics/md/settings.hpp"
#include "physics/md/system.hpp"

namespace lilliput::md {

struct Evaluation {
  Energies energies;
  std::vector<Point> forces;  ///< zero on extra points, whose forces go to their molecules
  Point virial{};             ///< the diagonal of the molecular virial, without restraints
};

/// The energy and forces of one system at any positions, computed on the device. Atoms may clash:
/// what would overflow the fixed-point sums is capped, so that every number is finite and the
/// forces still push the atoms apart.
class Potential {
 public:
  Potential(System system, const Box& box, const ForceSettings& settings);
  Potential(const Potential&) = delete;
  Potential& operator=(const Potential&) = delete;

  /// First moves the extra points in `positions` to where they belong.
  Evaluation evaluate(std::vector<Point>& positions);
  /// The same, with no copy to or from the host. `forces` must have the right size.
  Measurement evaluate(Vectors& positions, Vectors& forces);

 private:
  System system_;
  Box box_;
  DynamicsSettings settings_;
  std::unique_ptr<Engine> engine_;  ///< made at the first positions
};

}  // namespace lilliput::md
