#pragma once

#include <optional>
#include <vector>

#include "physics/md/bonded/restraints.hpp"
#include "physics/md/bonded/terms.hpp"
#include "physics/md/mesh/mesh.hpp"
#include "physics/md/motion/groups.hpp"
#include "physics/md/pairs/forces.hpp"
#include "physics/md/pairs/search.hpp"
#include "physics/md/plan.hpp"
#include "physics/md/saved_state.hpp"

namespace lilliput::md {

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
  const Groups& groups;
  const BondedTables& tables;
  Row<double>*positions, *velocities;
  const int* names;
  Tallies tallies;
  const Targets* targets;
  double* restraint_values;
};

/// The arrays and parameters of all forces, laid out for a box of about one size.
template <class Real>
class ForceField {
 public:
  ForceField(const Exec& exec, const System& system, const ForceSettings& settings, const Box& box,
             const SharedState& shared);

  void restrain(const Exec& exec, Clock clock, bool measure) const;

  /// Clears what a step would have cleared.
  void discard_forces() const;

  /// Makes room for lists of this length, and loses their contents.
  void reserve_lists(int length);

  /// Two kernels make the sites and the mesh points, and need not round alike.
  void save_copies(SavedState& saved, int clusters) const;
  /// False if the sites do not fit the latest search, as those of another build may not.
  bool restore_copies(const SavedState& saved, int clusters) const;

  const Plan& plan() const { return plan_; }
  const Groups& groups() const { return shared_.groups; }
  const BondedTables& tables() const { return shared_.tables; }
  const Atoms<Real>& atoms() const { return pairs_.atoms; }
  const Search<Real>& search() const { return search_->arrays(); }
  const Pairs<Real>& pairs() const { return pairs_; }
  const Mesh<Real>& mesh() const { return mesh_; }
  const BondedTerms<Real>& bonded() const { return bonded_; }
  const VolumeTerms& volume_terms() const { return volume_terms_; }

 private:
  void set_up_atoms(const System& system, double cutoff, int slots);
  void set_up_pairs(const System& system, const ForceSettings& settings, const SearchGrid& grid,
                    const Vector& brick);
  void set_up_mesh(const System& system);
  void set_up_listed(const System& system);

  Exec exec_;
  SharedState shared_;
  Plan plan_;
  Owner owner_;
  VolumeTerms volume_terms_{};
  std::optional<PairSearch<Real>> search_;
  Pairs<Real> pairs_{};
  Mesh<Real> mesh_{};
  BondedTerms<Real> bonded_{};
  std::vector<RestraintLaunch> restraints_;
};

}  // namespace lilliput::md
