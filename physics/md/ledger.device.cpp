#include "physics/md/ledger.hpp"

#include <algorithm>

namespace lilliput::md {
namespace {

LILLIPUT_INLINE Vector vector_at(const double* sums, int first) {
  return {sums[first], sums[first + 1], sums[first + 2]};
}

LILLIPUT_INLINE Vector whole_virial(const double* sums, const VolumeTerms& terms, double volume) {
  const double uniform = terms.virial(volume);
  return vector_at(sums, tally::virial) + Vector{uniform, uniform, uniform};
}

}  // namespace

Ledger::Ledger(const Exec& exec, const Coupling& coupling)
    : owner_(exec),
      coupling_(coupling),
      tallies_{owner_.zeros<std::int64_t>(Index{Tallies::copies} * tally::count)},
      sums_(owner_.zeros<double>(tally::count)),
      records_(allocate<Record, PinnedSpace>("md::records", Engine::batch_limit)) {}

void Ledger::collect(const Exec& exec, Clock clock) const {
  const Tallies tallies = tallies_;
  double* const sums = sums_;
  Record* const records = records_.data();
  for_each(
      exec, "md::ledger::collect", tally::count, KOKKOS_LAMBDA(Index kind) {
        Record& record = records[clock.now()];
        record.sums[kind] = sums[kind] = tallies.take(static_cast<int>(kind));
        if (kind == 0) record.edges = clock.control->cell.edges;
      });
}

void Ledger::couple(const Exec& exec, Clock clock, const Targets* targets,
                    const VolumeTerms& volume_terms) const {
  const Coupling coupling = coupling_;
  const double* const sums = sums_;
  for_each(
      exec, "md::ledger::couple", 1, KOKKOS_LAMBDA(Index) {
        Control& control = *clock.control;
        if (clock.halted() || control.failed_at != never) {
          control.box_scale = {1, 1, 1};
          return;
        }
        control.velocity_scale =
            coupling.velocity_scale(sums, targets[clock.now()], clock.step_number());
        if (coupling.pressure.barostat != Barostat::berendsen) return;
        const Lattice<double> edges = control.cell.edges;
        control.box_scale =
            coupling.box_scale(vector_at(sums, tally::molecular_kinetic),
                               whole_virial(sums, volume_terms, edges.volume()), edges);
        control.cell.scale(control.box_scale);
      });
}

Measurement Ledger::read(int step, const VolumeTerms& volume_terms) const {
  const Record& record = records_.data()[step];
  const double volume = record.edges.volume();
  Measurement found;
  std::copy_n(record.sums, term_count, found.potential.terms.begin());
  found.potential[Term::coulomb] += volume_terms.self + volume_terms.plasma / volume;
  found.potential[Term::lennard_jones] += volume_terms.dispersion / volume;
  found.kinetic = record.sums[tally::kinetic];
  found.box = box_of(record.edges);
  found.molecular_kinetic = point_of(vector_at(record.sums, tally::molecular_kinetic));
  found.virial = point_of(whole_virial(record.sums, volume_terms, volume) * 0.5);
  return found;
}

}  // namespace lilliput::md
