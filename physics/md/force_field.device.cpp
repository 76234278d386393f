#include "physics/md/force_field.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "physics/md/pairs/forces.hpp"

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

}  // namespace

template <class Real>
ForceField<Real>::ForceField(const Streams& streams, const System& system,
                             const ForceSettings& settings, const Box& box,
                             const SharedState& shared)
    : streams_(streams),
      alone_(settings.ranks.count() == 1),
      plan_(choose_plan(system, box, settings)),
      owner_(streams.main.exec()),
      volume_terms_(volume_terms_of(system, settings, plan_)) {
  const Vector brick = lattice_of(box).diagonal();
  const SearchGrid grid(system.atom_count(), brick);
  const BondedTables tables(system);
  team_.emplace(settings.ranks, plan_, system.atom_count(),
                bundle_size * static_cast<int>(tables.bundles.size()));
  atoms_.cutoff = settings.cutoff;
  set_up_atoms(system, shared, grid.slot_count(), tables);
  set_up_pairs(system, settings, grid, brick);
  if (team_->takes_mesh()) set_up_mesh(system);
  set_up_listed(system, tables, shared);
  streams.main.exec().fence();
}

template <class Real>
void ForceField<Real>::set_up_atoms(const System& system, const SharedState& shared, int slots,
                                    const BondedTables& tables) {
  const int rows = system.atom_count() + 1;
  atoms_.count = system.atom_count();
  atoms_.positions = shared.positions;
  atoms_.velocities = shared.velocities;
  atoms_.tallies = shared.tallies;
  atoms_.list_radius = plan_.list_radius;
  atoms_.anchors = owner_.zeros<Anchor>(rows);
  atoms_.images = owner_.zeros<Row<int>>(rows);
  atoms_.sites = owner_.zeros<Site<Real>>(slots);
  atoms_.pair_forces = owner_.zeros<ForceSum>(slots);
  atoms_.mesh_points = owner_.zeros<Row<Real>>(rows);
  atoms_.mesh_forces = owner_.zeros<Row<Real>>(rows);
  atoms_.listed_count = tables.listed_count;
  atoms_.listed_bits = owner_.upload(tables.listed_bits);
  atoms_.listed_forces = owner_.zeros<ForceSum>(tables.listed_count + 1);
}

template <class Real>
void ForceField<Real>::set_up_pairs(const System& system, const ForceSettings& settings,
                                    const SearchGrid& grid, const Vector& brick) {
  const PairTables<Real> tables(system, settings, plan_.ewald_coefficient);
  model_ = tables.model;
  model_.force_table = owner_.upload(tables.force_table);
  model_.short_tables = owner_.upload(tables.short_tables);
  model_.energy_table = owner_.upload(tables.energy_table);
  for (int k = 0; k < 3; ++k) model_.coefficients[k] = owner_.upload(tables.coefficients[k]);
  search_.emplace(streams_.main.exec(), system, atoms_, owner_.upload(tables.types), grid, brick,
                  team_->share());
}

template <class Real>
void ForceField<Real>::set_up_mesh(const System& system) {
  mesh_.atoms = atoms_;
  mesh_.slot_atoms = search_->list().slot_atoms;
  mesh_.size = {plan_.grid[0], plan_.grid[1], plan_.grid[2]};
  mesh_.order = plan_.spline_order;
  mesh_.beta = Real(plan_.ewald_coefficient);
  mesh_.words_per_charge = words_per_charge<Real>(system.charges);

  mesh_.words = owner_.zeros<MeshWord<Real>>(mesh_.points());
  mesh_.grid = owner_.zeros<Real>(mesh_.points() + Index{Mesh<Real>::grid_slack} * mesh_.size.x);
  mesh_scratch_ = make_mesh_scratch(streams_.main.exec(), mesh_);
  solve_mesh_ = make_mesh_solver(streams_.main.exec(), mesh_);
}

template <class Real>
void ForceField<Real>::set_up_listed(const System& system, const BondedTables& tables,
                                     const SharedState& shared) {
  bonded_ = {atoms_,
             static_cast<int>(tables.bundles.size()),
             owner_.upload(tables.bundles),
             owner_.upload(tables.atoms),
             owner_.upload_as<Real>(tables.parameters),
             reinterpret_cast<const Row<Real>*>(owner_.upload_as<Real>(tables.cmap_cells))};
  const Exec& exec = streams_.main.exec();
  if (!system.position_restraints.empty()) {
    restraints_.push_back(position_restraints(exec, system, atoms_));
  }
  if (!system.geometric_restraints.empty()) {
    restraints_.push_back(
        geometric_restraints(exec, system, atoms_, shared.targets, shared.restraint_values));
  }
}

template <class Real>
void ForceField<Real>::launch(Clock clock, Wanted wanted) {
  const Exec& main = streams_.main.exec();
  const Exec& pairs = streams_.pairs.exec();
  const Exec& bonded = streams_.bonded.exec();
  const bool measure = wanted == Wanted::forces_and_energies || wanted == Wanted::energies;
  started_.record(main);
  started_.hold(pairs);
  started_.hold(bonded);

  search_->sort(pairs, clock);
  search_->build(pairs, clock);
  add_pair_forces(pairs, Pairs<Real>{atoms_, search_->list(), model_}, clock.control, measure,
                  pair_scratch_);

  if (team_->takes_bonded()) add_bonded_forces(bonded, bonded_, measure, bonded_scratch_);
  if (alone_) restrain(bonded, clock, measure);

  const bool mesh = wanted != Wanted::forces_without_mesh;

  if (team_->takes_mesh()) {
    if (mesh) spread_charges(main, mesh_, clock.control, mesh_scratch_);
    if (clock.offset == 0) {  // once in each graph, and out of the mesh's way
      spread_.record(main);
      spread_.hold(bonded);
      regroup_charges(bonded, mesh_, mesh_scratch_);
    }
    if (mesh) solve_mesh_(clock.control, measure, wanted != Wanted::energies);
    if (mesh && wanted != Wanted::energies)
      gather_forces(main, mesh_, clock.control, mesh_scratch_);
  }

  paired_.record(pairs);
  bonded_done_.record(bonded);
  paired_.hold(main);
  bonded_done_.hold(main);
  if (alone_) return;
  team_->pool(main, atoms_, search_->list().slot_count(), clock.control, mesh);
  restrain(main, clock, measure);
}

template <class Real>
void ForceField<Real>::restrain(const Exec& exec, Clock clock, bool measure) const {
  for (const RestraintLaunch& launch : restraints_) launch(exec, clock, measure);
}

template <class Real>
void ForceField<Real>::discard_forces() const {
  const Atoms<Real> atoms = atoms_;
  for_each(
      streams_.main.exec(), "md::forces::discard", search_->list().slot_count(),
      KOKKOS_LAMBDA(Index i) {
        atoms.pair_forces[i] = {};
        if (i < atoms.listed_count) atoms.listed_forces[i] = {};
      });
}

template <class Real>
void ForceField<Real>::launch_alone(Phase phase, Control* control) {
  const Exec& exec = streams_.main.exec();
  if (phase == Phase::pairs)
    add_pair_forces(exec, Pairs<Real>{atoms_, search_->list(), model_}, control, false,
                    pair_scratch_);
  if (phase == Phase::spread) spread_charges(exec, mesh_, control, mesh_scratch_);
  if (phase == Phase::solve) solve_mesh_(control, false, true);
  if (phase == Phase::gather) gather_forces(exec, mesh_, control, mesh_scratch_);
}

template class ForceField<float>;
template class ForceField<double>;

}  // namespace lilliput::md
