#pragma once

#include <any>
#include <optional>
#include <vector>

#include "physics/md/bonded/restraints.hpp"
#include "physics/md/bonded/terms.hpp"
#include "physics/md/engine.hpp"
#include "physics/md/mesh/mesh.hpp"
#include "physics/md/pairs/search.hpp"
#include "physics/md/plan.hpp"
#include "physics/md/teamwork.hpp"

namespace lilliput::md {

/// The mesh is the longest chain of small kernels, so it runs on the main stream and goes first.
struct Streams {
  Stream main{Stream::Priority::urgent};
  Stream pairs, bonded;
};

/// The terms that depend on nothing but the volume.
struct VolumeTerms {
  double self;        ///< each charge with its own cloud
  double plasma;      ///< a net charge in its neutralising background, times the volume
  double dispersion;  ///< times the volume

  /// dE / d ln(length), the same along each axis. The tail's cutoff does not stretch with the box.
  LILLIPUT_INLINE double virial(double volume) const { return -(plasma + 2 * dispersion) / volume; }
};

/// What outlives a ForceField.
struct SharedState {
  Row<double>*positions, *velocities;
  Tallies tallies;
  const Targets* targets;
  double* restraint_values;
};

/// All forces, laid out for a box of about one size.
template <class Real>
class ForceField {
 public:
  ForceField(const Streams& streams, const System& system, const ForceSettings& settings,
             const Box& box, const SharedState& shared);

  enum class Wanted { forces, forces_without_mesh, forces_and_energies, energies };

  /// Queues one evaluation, which starts and ends on the main stream.
  void launch(Clock clock, Wanted wanted);

  /// Queues one phase on the main stream, for a benchmark.
  void launch_alone(Phase phase, Control* control);

  /// Clears what a step would have cleared.
  void discard_forces() const;

  void reserve_lists(int length) { search_->reserve(length); }
  const PairSearch<Real>& search() const { return *search_; }
  const Atoms<Real>& atoms() const { return atoms_; }
  const VolumeTerms& volume_terms() const { return volume_terms_; }

 private:
  void set_up_atoms(const System& system, const SharedState& shared, int slots,
                    const BondedTables& tables);
  void set_up_pairs(const System& system, const ForceSettings& settings, const SearchGrid& grid,
                    const Vector& brick);
  void set_up_mesh(const System& system);
  void set_up_listed(const System& system, const BondedTables& tables, const SharedState& shared);
  void restrain(const Exec& exec, Clock clock, bool measure) const;

  const Streams& streams_;
  bool alone_;
  Event started_, spread_, paired_, bonded_done_;
  Plan plan_;
  Owner owner_;
  Atoms<Real> atoms_{};
  VolumeTerms volume_terms_{};

  std::optional<Teamwork> team_;
  PairModel<Real> model_{};
  std::optional<PairSearch<Real>> search_;
  Mesh<Real> mesh_{};
  MeshSolver solve_mesh_;
  BondedTerms<Real> bonded_{};
  std::vector<RestraintLaunch> restraints_;
  std::any pair_scratch_, mesh_scratch_, bonded_scratch_;
};

}  // namespace lilliput::md
