#include "physics/md/force_field.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace lilliput::md {
namespace {

VolumeTerms volume_terms_of(const System& system, const ForceSettings& settings, const Plan& plan) {
  const std::vector<double>& q = system.charges;
  const double beta = plan.ewald_coefficient;
  return {-beta / std::sqrt(pi) * std::inner_product(q.begin(), q.end(), q.begin(), 0.0),
          -pi / (2 * beta * beta) * plan.net_charge * plan.net_charge,
          settings.dispersion_correction ? dispersion_tail(system, settings.cutoff) : 0};
}

/// A power of two that leaves room for 32 of the largest charges on one mesh point.
template <class Real>
Real words_per_charge(const std::vector<double>& charges) {
  double largest = 1;
  for (const double charge : charges) largest = std::max(largest, std::abs(charge));
  return Real(std::ldexp(1.0, 8 * int{sizeof(MeshWord<Real>)} - 7 - std::ilogb(largest)));
}

template <class T>
std::vector<double> numbers_at(const Exec& exec, const T* array, Index count) {
  const std::vector<T> values = download(exec, array, count);
  return {values.begin(), values.end()};
}

template <class T>
void restore_rows(const Exec& exec, const SavedState& saved, const char* name, Row<T>* rows,
                  Index count) {
  const std::vector<double>& numbers = saved.numbers(name, 4 * count);
  const std::vector<T> values(numbers.begin(), numbers.end());
  copy_bytes(exec, rows, values.data(), count * sizeof *rows);
  exec.fence();
}

}  // namespace

template <class Real>
ForceField<Real>::ForceField(const Exec& exec, const System& system, const ForceSettings& settings,
                             const Box& box, const SharedState& shared)
    : exec_(exec),
      shared_(shared),
      plan_(choose_plan(system, box, settings)),
      owner_(exec),
      volume_terms_(volume_terms_of(system, settings, plan_)) {
  const Vector brick = lattice_of(box).diagonal();
  const SearchGrid grid(system.atom_count(), brick);
  set_up_atoms(system, settings.cutoff, grid.slot_count());
  set_up_pairs(system, settings, grid, brick);
  set_up_mesh(system);
  set_up_listed(system);
  exec.fence();
}

template <class Real>
void ForceField<Real>::set_up_atoms(const System& system, double cutoff, int slots) {
  const int rows = system.atom_count() + 1;
  Atoms<Real>& atoms = pairs_.atoms;
  atoms.count = system.atom_count();
  atoms.positions = shared_.positions;
  atoms.velocities = shared_.velocities;
  atoms.names = shared_.names;
  atoms.tallies = shared_.tallies;
  atoms.cutoff = cutoff;
  atoms.list_radius = plan_.list_radius;
  atoms.anchors = owner_.zeros<Anchor>(rows);
  atoms.images = owner_.zeros<Row<int>>(rows);
  atoms.sites = owner_.zeros<Site<Real>>(slots);
  atoms.pair_forces = owner_.zeros<ForceSum>(slots);
  if (!mesh_uses_slots()) {
    atoms.mesh_points = owner_.zeros<Row<Real>>(rows);
    atoms.mesh_forces = owner_.zeros<Row<Real>>(rows);
  }
  atoms.listed_count = tables().listed_count;
  atoms.listed_bits = owner_.upload(tables().listed_bits);
  atoms.listed_forces = owner_.zeros<ForceSum>(atoms.listed_count + 1);
}

template <class Real>
void ForceField<Real>::set_up_pairs(const System& system, const ForceSettings& settings,
                                    const SearchGrid& grid, const Vector& brick) {
  const PairTables<Real> tables(system, settings, plan_.ewald_coefficient);
  PairModel<Real>& model = pairs_.model = tables.model;
  model.force_table = owner_.upload(tables.force_table);
  model.short_tables = owner_.upload(tables.short_tables);
  model.energy_table = owner_.upload(tables.energy_table);
  for (int k = 0; k < 3; ++k) model.coefficients[k] = owner_.upload(tables.coefficients[k]);
  search_.emplace(exec_, system, atoms(), owner_.upload(tables.types), grid, brick);
  pairs_.list = search().list;
}

template <class Real>
void ForceField<Real>::set_up_mesh(const System& system) {
  mesh_.atoms = atoms();
  mesh_.size = {plan_.grid[0], plan_.grid[1], plan_.grid[2]};
  mesh_.order = plan_.spline_order;
  mesh_.beta = Real(plan_.ewald_coefficient);
  mesh_.words_per_charge = words_per_charge<Real>(system.charges);
}

template <class Real>
void ForceField<Real>::set_up_listed(const System& system) {
  const BondedTables& terms = tables();
  bonded_ = {atoms(),
             static_cast<int>(terms.bundles.size()),
             owner_.upload(terms.bundles),
             owner_.upload(terms.atoms),
             owner_.upload_as<Real>(terms.parameters),
             reinterpret_cast<const Row<Real>*>(owner_.upload_as<Real>(terms.cmap_cells))};
  if (!system.position_restraints.empty()) {
    restraints_.push_back(position_restraints(exec_, system, atoms()));
  }
  if (!system.geometric_restraints.empty()) {
    restraints_.push_back(
        geometric_restraints(exec_, system, atoms(), shared_.targets, shared_.restraint_values));
  }
}

template <class Real>
void ForceField<Real>::reserve_lists(int length) {
  search_->reserve(length);
  pairs_.list = search().list;
}

template <class Real>
void ForceField<Real>::restrain(const Exec& exec, Clock clock, bool measure) const {
  for (const RestraintLaunch& launch : restraints_) launch(exec, clock, measure);
}

template <class Real>
void ForceField<Real>::discard_forces() const {
  const Atoms<Real> atoms = pairs_.atoms;
  for_each(
      exec_, "md::forces::discard", pairs_.list.slot_count(), KOKKOS_LAMBDA(Index i) {
        atoms.pair_forces[i] = {};
        if (i < atoms.listed_count) atoms.listed_forces[i] = {};
      });
}

template <class Real>
void ForceField<Real>::save_copies(SavedState& saved, int clusters) const {
  const Index slots = Index{clusters} * cluster_size;
  saved.arrays["slot_atoms"] = numbers_at(exec_, pairs_.list.slot_atoms, slots);
  saved.arrays["sites"] = numbers_at(exec_, &atoms().sites->x, 4 * slots);
  if (mesh_uses_slots()) return;
  saved.arrays["mesh_points"] =
      numbers_at(exec_, &atoms().mesh_points->x, Index{4} * atoms().count);
}

template <class Real>
bool ForceField<Real>::restore_copies(const SavedState& saved, int clusters) const {
  if (!mesh_uses_slots() && saved.has("mesh_points", Index{4} * atoms().count)) {
    restore_rows(exec_, saved, "mesh_points", atoms().mesh_points, atoms().count);
  }
  const Index slots = Index{clusters} * cluster_size;
  if (!saved.has("slot_atoms", slots) ||
      saved.numbers("slot_atoms", slots) != numbers_at(exec_, pairs_.list.slot_atoms, slots)) {
    return false;
  }
  restore_rows(exec_, saved, "sites", atoms().sites, slots);
  return true;
}

template class ForceField<float>;
template class ForceField<double>;

}  // namespace lilliput::md
