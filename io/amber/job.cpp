#include "io/amber/job.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/error.hpp"
#include "io/amber/disang.hpp"
#include "io/amber/groups.hpp"
#include "io/amber/mask.hpp"
#include "io/amber/restart.hpp"
#include "io/amber/text.hpp"
#include "io/files/input_file.hpp"

namespace lilliput::io::amber {
namespace {

std::string read_input(const std::string& file, SizeLimit limit, Job& job) {
  std::string text = read_file(file, limit);
  job.fingerprint.add(text);
  return text;
}

void add_request_to_fingerprint(Job& job) {
  const Request& request = job.request;
  const SizeLimit limit = restart_size_limit(job.topology.labels.atom_count());
  if (!replaces_its_start(request)) read_input(request.inpcrd, limit, job);
  if (job.mdin.position_restraints.wanted) read_input(request.refc, limit, job);
  for (const std::string& name : {request.restrt, request.mdcrd, request.mdvel, request.mdfrc,
                                  request.mden, request.remlog}) {
    job.fingerprint.add(std::filesystem::path(name).filename().string());
  }
  job.fingerprint.add(static_cast<int>(request.precision));
  job.fingerprint.add(static_cast<int>(request.direct_space));
}

md::Box checked_box(const std::optional<md::Box>& box, const std::string& file) {
  if (!box) {
    throw InputError{file, "this file has no periodic box",
                     "solvate the system with tleap, or give it a box with cpptraj"};
  }
  const auto all_within = [](const md::Point& values, double limit) {
    return std::all_of(values.begin(), values.end(), [&](double x) { return x > 0 && x < limit; });
  };
  if (!all_within(box->lengths, 1e4) || !all_within(box->angles, 180) ||
      !(md::volume_of(*box) > 0)) {
    throw InputError{file,
                     fmt::format("no box has edges of {} angstrom and angles of {} degrees",
                                 fmt::join(box->lengths, ", "), fmt::join(box->angles, ", ")),
                     "correct the box; its edges must be under 10,000 angstrom"};
  }
  return *box;
}

/// Bonded terms know no periodic images, here as in Amber.
template <class Pair>
void check_molecules_whole(const std::vector<Pair>& pairs, const Job& job) {
  const double longest = md::narrowest_width(job.start.box) / 2;
  for (const Pair& pair : pairs) {
    const md::Point& a = job.start.positions[pair.atoms[0]];
    const md::Point& b = job.start.positions[pair.atoms[1]];
    const double length = std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
    if (length < longest + pair.length) continue;
    throw InputError{job.request.inpcrd,
                     fmt::format("the bonded atoms {} and {} are {:.1f} angstrom apart",
                                 pair.atoms[0] + 1, pair.atoms[1] + 1, length),
                     "make molecules whole with cpptraj's fiximagedbonds, and check that the atoms "
                     "are in the prmtop's order"};
  }
}

void read_start(Job& job) {
  const std::string& file = job.request.inpcrd;
  const Mdin& mdin = job.mdin;
  Restart restart = read_restart(file, job.topology.labels.atom_count());
  if (mdin.read_velocities && restart.velocities.empty()) {
    throw InputError{file, "this file has no velocities, but ntx asks to read them",
                     "set ntx = 1 and irest = 0 for the first run after tleap or a minimisation"};
  }
  job.start.positions = std::move(restart.positions);
  if (mdin.read_velocities) job.start.velocities = std::move(restart.velocities);
  job.start.box = checked_box(restart.box, file);
  job.start.time = mdin.dynamics.continuation ? restart.time : mdin.start_time;
  if (mdin.exchange_interval > 0 && mdin.dynamics.continuation && restart.temperature > 0) {
    job.mdin.dynamics.temperature.target = restart.temperature.value_or(0);
  }
  check_molecules_whole(job.topology.system.bonds, job);
  check_molecules_whole(job.topology.system.constraints, job);
}

void check_box_suits_settings(const Job& job) {
  const md::Box& box = job.start.box;
  const double narrowest = md::narrowest_width(box);
  const double cutoff = job.mdin.forces().cutoff;
  if (2 * cutoff >= narrowest) {
    job.mdin.cntrl.refuse(
        "cut",
        fmt::format("cut = {} is not under half the width of the box, {:.2f} angstrom", cutoff,
                    narrowest),
        "lower cut, or add solvent");
  }
  const bool rectangular = std::all_of(box.angles.begin(), box.angles.end(),
                                       [](double angle) { return std::abs(angle - 90) < 1e-4; });
  if (!rectangular && job.mdin.dynamics.pressure.scaling != md::Scaling::isotropic) {
    job.mdin.cntrl.refuse("ntp", "ntp = 2 and ntp = 3 need a rectangular box", "set ntp = 1");
  }
}

std::vector<double> restraint_weights(Job& job, const std::vector<md::Point>& reference) {
  const PositionRestraintInput& input = job.mdin.position_restraints;
  const Labels& labels = job.topology.labels;
  const Namelist& cntrl = job.mdin.cntrl;
  if (input.mask.empty()) {
    if (input.groups.empty() || upper_case(input.groups[0].text) == "END") {
      cntrl.refuse("ntr", "ntr = 1, but there is neither a restraintmask nor group input",
                   "add restraintmask and restraint_wt");
    }
    return group_weights(input.groups, labels);
  }
  const std::vector<bool> selected = select_atoms(input.mask, cntrl.place_of("restraintmask"),
                                                  labels, reference, job.mdin.warnings);
  if (std::count(selected.begin(), selected.end(), true) == 0) {
    cntrl.refuse("restraintmask", fmt::format("the mask {} selects no atom", excerpt(input.mask)),
                 "check its names, which are case-sensitive, against the prmtop, or set ntr = 0");
  }
  if (!cntrl.has("restraint_wt")) {
    cntrl.refuse("restraintmask", "restraintmask has no restraint_wt beside it", "add one");
  }
  std::vector<double> weights(selected.size());
  for (std::size_t atom = 0; atom < weights.size(); ++atom) {
    if (selected[atom]) weights[atom] = input.weight;
  }
  return weights;
}

void add_position_restraints(Job& job) {
  if (!job.mdin.position_restraints.wanted) return;
  if (!std::filesystem::exists(job.request.refc)) {
    throw InputError{job.request.refc,
                     "ntr = 1 needs reference coordinates, and this file is missing",
                     "name them with -ref; often they are the same as those of -c"};
  }
  md::System& system = job.topology.system;
  std::vector<md::Point> reference = read_restart(job.request.refc, system.masses.size()).positions;
  const std::vector<double> weights = restraint_weights(job, reference);
  for (int atom = 0; atom < system.atom_count(); ++atom) {
    if (weights[atom] > 0)
      system.position_restraints.push_back({atom, weights[atom], reference[atom]});
  }
  system.reference_positions = std::move(reference);
}

std::vector<Namelist> read_disang(const std::string& file, Job& job) {
  NamelistFile parsed = parse_namelists(read_input(file, {16, "a DISANG file"}, job), file);
  for (const auto* lines : {&parsed.heading, &parsed.trailing}) {
    for (const LooseLine& line : *lines) {
      const std::size_t mark = line.text.find_first_of("#!=");
      if (mark == std::string::npos || line.text[mark] != '=') continue;
      throw InputError{line.place, fmt::format("{} stands outside any &rst", excerpt(line.text)),
                       "move it between &rst and /, or start the line with #"};
    }
  }
  if (parsed.namelists.empty()) {
    throw InputError{file, "this DISANG file has no line that starts &rst",
                     "add the restraints, or remove DISANG from the mdin"};
  }
  return std::move(parsed.namelists);
}

void add_geometric_restraints(Job& job) {
  const GeometricRestraintInput& input = job.mdin.geometric_restraints;
  job.topology.system.geometric_restraints = read_geometric_restraints(
      input.file.empty() ? input.in_mdin : read_disang(input.file, job), job.topology.labels);
  for (const md::GeometricRestraint& restraint : job.topology.system.geometric_restraints) {
    if (!job.mdin.minimise || (restraint.first_step == 0 && restraint.last_step == 0)) continue;
    throw InputError{input.file.empty() ? job.request.mdin : input.file,
                     "nstep1 and nstep2 are not supported in a minimisation", "remove them"};
  }
}

}  // namespace

Job load_job(const Request& request) {
  Job job{request, {}, {}, {}, {}, {}};
  job.mdin = parse_mdin(read_input(request.mdin, {16, "an mdin"}, job), request.mdin);
  for (md::ForceSettings* forces : {&job.mdin.dynamics.forces, &job.mdin.minimisation.forces}) {
    forces->precision = request.precision;
    forces->direct_space = request.direct_space;
  }
  job.topology = parse_prmtop(read_input(request.prmtop, {8192, "a prmtop"}, job), request.prmtop,
                              job.mdin.topology);
  read_start(job);
  check_box_suits_settings(job);
  add_position_restraints(job);
  add_geometric_restraints(job);
  job.plan = md::make_plan(job.topology.system, job.start.box, job.mdin.forces());
  add_request_to_fingerprint(job);
  return job;
}

std::vector<TrajectoryLayout> trajectories_of(const Job& job) {
  const OutputForms& forms = job.mdin.forms;
  const md::OutputIntervals& every = job.mdin.intervals();
  const std::size_t all = job.topology.labels.atom_count();
  const std::size_t atoms =
      forms.trajectory_atoms == 0 ? all : std::min(forms.trajectory_atoms, all);
  std::vector<TrajectoryLayout> layouts;
  const auto add = [&](long interval, bool with_positions, const std::string& path,
                       const char* part) {
    if (with_positions) {
      layouts.front().contents.emplace_back(part);
    } else if (interval > 0) {
      layouts.push_back(
          {path, forms.netcdf_trajectory, {part}, atoms, interval, job.mdin.exchange_interval > 0});
    }
  };
  add(every.positions, false, job.request.mdcrd, "coordinates");
  add(every.velocities, forms.velocities_with_positions, job.request.mdvel, "velocities");
  add(every.forces, forms.forces_with_positions, job.request.mdfrc, "forces");
  return layouts;
}

bool replaces_its_start(const Request& request) {
  return same_file(request.inpcrd, request.restrt);
}

std::string numbered_restart(const Request& request, long step) {
  return fmt::format("{}_{}", request.restrt, step);
}

}  // namespace lilliput::io::amber
