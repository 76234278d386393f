// The end of a step: its sums are collected, thermostat and barostat act on them, and the host gets
// a record that it reads after the batch.
#pragma once

#include "physics/md/device/control.hpp"
#include "physics/md/engine.hpp"
#include "physics/md/force_field.hpp"
#include "physics/md/motion/coupling.hpp"

namespace lilliput::md {

class Ledger {
 public:
  Ledger(const Exec& exec, const Coupling& coupling);

  Tallies tallies() const { return tallies_; }
  /// On the device, as the latest `collect` left them.
  const double* sums() const { return sums_; }

  /// Empties the tallies, and records them for this step.
  void collect(const Exec& exec, Clock clock) const;

  /// Sets the velocities' factor and scales the cell, from the sums.
  void couple(const Exec& exec, Clock clock, const Targets* targets,
              const VolumeTerms& volume_terms) const;

  /// The device must have finished the step.
  Measurement read(int step, const VolumeTerms& volume_terms) const;

  struct Record {
    double sums[tally::count];
    Lattice<double> edges;
  };

 private:
  Owner owner_;
  Coupling coupling_;
  Tallies tallies_;
  double* sums_;
  PinnedArray<Record> records_;
};

}  // namespace lilliput::md
