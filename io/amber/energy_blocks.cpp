#include "io/amber/energy_blocks.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "physics/md/units.hpp"

namespace lilliput::io::amber {
namespace {

using md::Term;

double sum(const md::Point& point) { return point[0] + point[1] + point[2]; }

double restraint_energy(const md::Energies& energies) {
  return energies[Term::position_restraint] + energies[Term::distance_restraint] +
         energies[Term::angle_restraint] + energies[Term::torsion_restraint];
}

template <class Terms>
std::string geometric_restraint_line(const Terms& terms) {
  return fmt::format(
      " NMR restraints: Bond = {:8.3f}   Angle = {:9.3f}   Torsion = {:9.3f}\n{:=<79}\n",
      terms[Term::distance_restraint], terms[Term::angle_restraint], terms[Term::torsion_restraint],
      "");
}

}  // namespace

Row row_of(const md::StepReport& report) {
  Row row;
  std::copy(report.potential.terms.begin(), report.potential.terms.end(), row.values.begin());
  row[Column::temperature] = report.temperature;
  row[Column::pressure] = sum(report.pressure) / 3;
  row[Column::kinetic] = report.kinetic;
  row[Column::potential] = report.potential.total();
  row[Column::total] = row[Column::kinetic] + row[Column::potential];
  row[Column::restraint] = restraint_energy(report.potential);
  row[Column::unrestrained] = row[Column::potential] - row[Column::restraint];
  row[Column::molecular_kinetic] = sum(report.molecular_kinetic);
  row[Column::virial] = sum(report.virial);
  row[Column::volume] = report.volume;
  row[Column::surface_tension] = report.surface_tension;
  row[Column::density] = report.density;
  return row;
}

void Averages::add(const md::StepReport& report) {
  const Row row = row_of(report);
  ++count_;
  step_ = report.step;
  time_ = report.time;
  for (std::size_t i = 0; i < row.values.size(); ++i) {
    const double deviation = row.values[i] - means_.values[i];
    means_.values[i] += deviation / static_cast<double>(count_);
    squared_deviations_.values[i] += deviation * (row.values[i] - means_.values[i]);
  }
}

std::vector<double> Averages::save() const {
  std::vector<double> saved{static_cast<double>(count_), static_cast<double>(step_), time_};
  for (const Row& row : {means_, squared_deviations_})
    saved.insert(saved.end(), row.values.begin(), row.values.end());
  return saved;
}

void Averages::restore(const std::vector<double>& saved) {
  std::size_t next = 0;
  count_ = std::lround(saved.at(next++));
  step_ = std::lround(saved.at(next++));
  time_ = saved.at(next++);
  for (Row* row : {&means_, &squared_deviations_}) {
    for (double& value : row->values) value = saved.at(next++);
  }
}

std::string Averages::blocks(const BlockLayout& layout) const {
  if (count_ == 0) return {};
  Row spreads = squared_deviations_;
  for (double& value : spreads.values) value = std::sqrt(value / static_cast<double>(count_));
  return fmt::format("\n      A V E R A G E S   O V E R {:7} S T E P S\n\n", count_) +
         dynamics_block(step_, time_, means_, layout) +
         "\n      R M S  F L U C T U A T I O N S\n\n" +
         dynamics_block(step_, time_, spreads, layout);
}

std::string dynamics_block(long step, double time, const Row& row, const BlockLayout& layout,
                           const std::string& last_line) {
  std::string text =
      fmt::format("\n NSTEP = {:8}   TIME(PS) = {:11.3f}  TEMP(K) = {:8.2f}  PRESS = {:7.1f}\n",
                  step, time, row[Column::temperature], row[Column::pressure]);
  const auto line = [&](const char* a, auto x, const char* b, auto y, const char* c, auto z) {
    text += fmt::format(" {:<7}= {:14.4f}  {:<8}= {:14.4f}  {:<11}= {:14.4f}\n", a, row[x], b,
                        row[y], c, row[z]);
  };
  line("Etot", Column::total, "EKtot", Column::kinetic, "EPtot", Column::potential);
  line("BOND", Term::bond, "ANGLE", Term::angle, "DIHED", Term::dihedral);
  if (layout.charmm) line("UB", Term::urey_bradley, "IMP", Term::improper, "CMAP", Term::cmap);
  line("1-4 NB", Term::one_four_lennard_jones, "1-4 EEL", Term::one_four_coulomb, "VDWAALS",
       Term::lennard_jones);
  text += fmt::format(" EELEC  = {:14.4f}  EHBOND  = {:14.4f}  RESTRAINT  = {:14.4f}\n",
                      row[Term::coulomb], 0.0, row[Column::restraint]);
  if (layout.cmap && !layout.charmm) text += fmt::format(" CMAP   = {:14.4f}\n", row[Term::cmap]);
  if (layout.position_restraints || layout.geometric_restraints) {
    text += fmt::format(" EAMBER (non-restraint)  = {:14.4f}\n", row[Column::unrestrained]);
  }
  if (layout.volume) {
    line("EKCMT", Column::molecular_kinetic, "VIRIAL", Column::virial, "VOLUME", Column::volume);
    if (layout.surface_tension) {
      text += fmt::format("{:52}SURFTEN    = {:14.4f}\n", "", row[Column::surface_tension]);
    }
    text += fmt::format("{:52}Density    = {:14.4f}\n", "", row[Column::density]);
  }
  text += fmt::format("{} {:-<78}\n\n", last_line, "");
  return layout.geometric_restraints ? text + geometric_restraint_line(row) : text;
}

std::string minimisation_block(const md::MinimisationReport& report, const BlockLayout& layout,
                               const Labels& labels) {
  const md::Energies& terms = report.potential;
  const auto atom = static_cast<std::size_t>(report.max_gradient_atom);
  std::string text = fmt::format(
      "\n\n   NSTEP       ENERGY          RMS            GMAX         NAME    NUMBER\n"
      " {:6}    {:13.4E}  {:13.4E}  {:13.4E}     {:<4}  {:7}\n\n",
      report.cycle, terms.total(), report.rms_gradient, report.max_gradient,
      labels.atom_names[atom], atom + 1);
  const auto line = [&](const char* a, double x, const char* b, double y, const char* c, double z) {
    text += fmt::format(" {:<8}= {:13.4f}  {:<8}= {:13.4f}  {:<11}= {:13.4f}\n", a, x, b, y, c, z);
  };
  line("BOND", terms[Term::bond], "ANGLE", terms[Term::angle], "DIHED", terms[Term::dihedral]);
  if (layout.charmm) {
    line("UB", terms[Term::urey_bradley], "IMP", terms[Term::improper], "CMAP", terms[Term::cmap]);
  }
  line("VDWAALS", terms[Term::lennard_jones], "EEL", terms[Term::coulomb], "HBOND", 0);
  line("1-4 VDW", terms[Term::one_four_lennard_jones], "1-4 EEL", terms[Term::one_four_coulomb],
       "RESTRAINT", restraint_energy(terms));
  if (layout.cmap && !layout.charmm)
    text += fmt::format(" CMAP    = {:13.4f}\n", terms[Term::cmap]);
  if (layout.position_restraints || layout.geometric_restraints) {
    text += fmt::format(" EAMBER  = {:13.4f}\n", terms.total() - restraint_energy(terms));
  }
  return layout.geometric_restraints ? text + geometric_restraint_line(terms) : text;
}

std::string mden_heading() {
  return "L0  Nsteps           time(ps)         Etot             EKinetic        \n"
         "L1  Temp             T_solute         T_solv           Pres_scal_solu  \n"
         "L2  Pres_scal_solv   BoxX             BoxY             BoxZ            \n"
         "L3  volume           pres_X           pres_Y           pres_Z          \n"
         "L4  Pressure         EKCoM_x          EKCoM_y          EKCoM_z         \n"
         "L5  EKComTot         VIRIAL_x         VIRIAL_y         VIRIAL_z        \n"
         "L6  VIRIAL_tot       E_pot            E_vdw            E_el            \n"
         "L7  E_hbon           E_bon            E_angle          E_dih           \n"
         "L8  E_14vdw          E_14el           E_const          E_pol           \n"
         "L9  AV_permMoment    AV_indMoment     AV_totMoment     Density          dV/dlambda      "
         "\n";
}

std::string mden_record(const md::StepReport& report) {
  const Row row = row_of(report);
  std::string text = fmt::format("L0 {:8} {:17.9E} {:17.9E} {:17.9E}\n", report.step, report.time,
                                 row[Column::total], report.kinetic);
  int number = 0;
  const auto line = [&](std::initializer_list<double> values) {
    text += fmt::format("L{} {:16.9E}\n", ++number, fmt::join(values, "  "));
  };
  const auto with_axes = [&](double first, const md::Point& axes) {
    line({first, axes[0], axes[1], axes[2]});
  };
  line({report.temperature, report.temperature, 0, 1});
  with_axes(1, report.box.lengths);
  with_axes(report.volume, report.pressure);
  with_axes(row[Column::pressure], report.molecular_kinetic);
  with_axes(row[Column::molecular_kinetic], report.virial);
  line({row[Column::virial], row[Column::potential], row[Term::lennard_jones], row[Term::coulomb]});
  line({0, row[Term::bond], row[Term::angle], row[Term::dihedral]});
  line({row[Term::one_four_lennard_jones], row[Term::one_four_coulomb], row[Column::restraint], 0});
  line({0, 0, 0, report.density, 0});
  return text;
}

std::string restraint_record(long step, const std::vector<double>& values,
                             const std::vector<md::GeometricRestraint>& restraints) {
  std::string text = fmt::format("{:8}", step);
  for (std::size_t i = 0; i < values.size(); ++i) {
    text +=
        fmt::format(" {:9.3f}", values[i] * (restraints[i].sites.size() > 2 ? 180 / md::pi : 1));
  }
  return text + " \n";
}

}  // namespace lilliput::io::amber
