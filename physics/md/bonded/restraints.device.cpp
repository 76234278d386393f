#include "physics/md/bonded/restraints.hpp"

#include <algorithm>
#include <vector>

#include "core/array.hpp"
#include "physics/md/bonded/wells.hpp"
#include "physics/md/device/centres.hpp"

namespace lilliput::md {
namespace {

struct Tether {
  int atom;
  double stiffness;
  Vector reference;
  Vector centre;  ///< of the atom's molecule in the reference
};

std::vector<Tether> tethers_of(const System& system) {
  const std::vector<int> molecule_of = molecule_of_each_atom(system);
  std::vector<Vector> moments(molecule_of.size());
  std::vector<double> masses(molecule_of.size());
  for (std::size_t atom = 0; atom < system.reference_positions.size(); ++atom) {
    moments[molecule_of[atom]] += vector_of(system.reference_positions[atom]) * system.masses[atom];
    masses[molecule_of[atom]] += system.masses[atom];
  }
  std::vector<Tether> tethers;
  tethers.reserve(system.position_restraints.size());
  for (const auto& [atom, stiffness, reference] : system.position_restraints) {
    const int molecule = molecule_of[atom];
    tethers.push_back({atom, stiffness, vector_of(reference),
                       moments[molecule] * inverse_or_zero(masses[molecule])});
  }
  return tethers;
}

template <class Real>
void pull_tethers(const Exec& exec, const Array<Tether>& tethers, const Atoms<Real>& atoms,
                  Clock clock, bool measure) {
  const Tether* const all = tethers.data();
  for_each(
      exec, "md::restraints::positions", tethers.size(), KOKKOS_LAMBDA(Index i) {
        const Tether tether = all[i];
        const Vector carried = times(tether.centre, clock.control->cell.stretch - Vector{1, 1, 1});
        const Vector offset = xyz(atoms.positions[tether.atom]) - tether.reference - carried;
        add_force<Real>(atoms.listed_forces[tether.atom], offset * (-2 * tether.stiffness));
        if (measure) {
          atoms.tallies.add(Term::position_restraint, static_cast<int>(i),
                            tether.stiffness * dot(offset, offset));
        }
      });
}

struct SiteMember {
  int atom, site;
  double share;  ///< of the site's mass
};

struct SiteRestraint {
  int first_site, site_count;
  Well first_well, last_well;
  std::int64_t first_step, last_step;

  LILLIPUT_INLINE bool acts_at(std::int64_t step) const {
    return step >= first_step && (last_step == 0 || step <= last_step);
  }

  LILLIPUT_INLINE Well well_at(std::int64_t step) const {
    if (last_step <= first_step) return first_well;
    const auto length = static_cast<double>(last_step - first_step);
    return well_between(first_well, last_well, static_cast<double>(step - first_step) / length);
  }
};

struct SiteArrays {
  Array<SiteMember> members;
  Array<SiteRestraint> restraints;
  Array<CentreSum> centres;  ///< zero between steps
  Array<Vector> forces;
};

SiteArrays site_arrays(const Exec& exec, const System& system) {
  std::vector<SiteMember> members;
  std::vector<SiteRestraint> restraints;
  int sites = 0;
  for (const GeometricRestraint& each : system.geometric_restraints) {
    restraints.push_back({sites, static_cast<int>(each.sites.size()), each.well,
                          each.final_well.value_or(each.well), each.first_step, each.last_step});
    for (const std::vector<int>& site : each.sites) {
      double mass = 0;
      for (const int atom : site) mass += system.masses[atom];
      for (const int atom : site) {
        const double share =
            mass > 0 ? system.masses[atom] / mass : 1 / static_cast<double>(site.size());
        members.push_back({atom, sites, share});
      }
      ++sites;
    }
  }
  return {upload(exec, "md::restraints::members", members),
          upload(exec, "md::restraints::wells", restraints),
          zeros<CentreSum>(exec, "md::restraints::centres", sites),
          allocate<Vector>("md::restraints::forces", sites)};
}

template <class Real>
void restrain_sites(const Exec& exec, const SiteArrays& arrays, const Atoms<Real>& atoms,
                    const Targets* targets, double* values, Clock clock, bool measure) {
  const SiteMember* const members = arrays.members.data();
  const SiteRestraint* const restraints = arrays.restraints.data();
  CentreSum* const centres = arrays.centres.data();
  Vector* const forces = arrays.forces.data();

  for_each(
      exec, "md::restraints::find_sites", arrays.members.size(), KOKKOS_LAMBDA(Index i) {
        add_to_centre(centres[members[i].site],
                      xyz(atoms.positions[members[i].atom]) * members[i].share);
      });

  for_each(
      exec, "md::restraints::wells", arrays.restraints.size(), KOKKOS_LAMBDA(Index i) {
        const SiteRestraint& restraint = restraints[i];
        const int count = restraint.site_count;
        Vector points[4] = {};
        for (int site = 0; site < count; ++site) {
          points[site] = centre_of(centres[restraint.first_site + site]);
          centres[restraint.first_site + site] = {};
        }
        const InternalCoordinate found = count == 2   ? distance_between(points)
                                         : count == 3 ? angle_between(points)
                                                      : torsion_between(points);
        const std::int64_t step = max(clock.step_number() - 1, std::int64_t{0});
        const bool acts = restraint.acts_at(step);
        const Well well = restraint.well_at(step);
        const double value = count == 4 ? nearest_turn(found.value, well) : found.value;
        const WellTerm term = well_term(well, value);
        const double weight = acts ? targets[clock.now()].restraint_weight : 0;
        for (int site = 0; site < count; ++site) {
          forces[restraint.first_site + site] = found.gradient[site] * (-weight * term.slope);
        }
        values[i] = acts ? value : 0;
        const int kind = static_cast<int>(Term::distance_restraint) + count - 2;
        if (measure) atoms.tallies.add(kind, static_cast<int>(i), weight * term.energy);
      });

  for_each(
      exec, "md::restraints::spread", arrays.members.size(), KOKKOS_LAMBDA(Index i) {
        add_force<Real>(atoms.listed_forces[members[i].atom],
                        forces[members[i].site] * members[i].share);
      });
}

}  // namespace

template <class Real>
RestraintLaunch position_restraints(const Exec& exec, const System& system,
                                    const Atoms<Real>& atoms) {
  const Array<Tether> tethers = upload(exec, "md::restraints::tethers", tethers_of(system));
  return [tethers, atoms](const Exec& on, Clock clock, bool measure) {
    pull_tethers(on, tethers, atoms, clock, measure);
  };
}

template <class Real>
RestraintLaunch geometric_restraints(const Exec& exec, const System& system,
                                     const Atoms<Real>& atoms, const Targets* targets,
                                     double* values) {
  return [arrays = site_arrays(exec, system), atoms, targets, values](const Exec& on, Clock clock,
                                                                      bool measure) {
    restrain_sites(on, arrays, atoms, targets, values, clock, measure);
  };
}

template RestraintLaunch position_restraints(const Exec&, const System&, const Atoms<float>&);
template RestraintLaunch position_restraints(const Exec&, const System&, const Atoms<double>&);
template RestraintLaunch geometric_restraints(const Exec&, const System&, const Atoms<float>&,
                                              const Targets*, double*);
template RestraintLaunch geometric_restraints(const Exec&, const System&, const Atoms<double>&,
                                              const Targets*, double*);

}  // namespace lilliput::md
