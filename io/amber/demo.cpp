#include "io/amber/demo.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "core/log.hpp"
#include "io/amber/mdout_reader.hpp"
#include "io/amber/netcdf.hpp"
#include "io/amber/plot.hpp"
#include "io/amber/restart.hpp"
#include "io/amber/run.hpp"
#include "io/amber/salt_water.hpp"
#include "io/files/input_file.hpp"
#include "io/files/staged_file.hpp"
#include "io/pictures/picture.hpp"
#include "physics/md/units.hpp"

namespace lilliput::io::amber {
namespace {

namespace fs = std::filesystem;

struct Stage {
  const char* name;
  const char* mdin;
};

constexpr Stage stages[] = {
    {"minimise", R"(Let the molecules turn towards each other
 &cntrl
  imin=1, maxcyc=100, ntpr=5, ntc=2, ntf=2, cut=8.0,
 /
)"},
    {"heat", R"(Warm to 300 K, and let the box find its size at 1 bar
 &cntrl
  nstlim=4000, dt=0.002, ntc=2, ntf=2, cut=8.0, ntpr=25,
  ntt=3, gamma_ln=5.0, tempi=50.0, temp0=300.0, ig=1726,
  ntp=1, barostat=1, taup=0.5, nmropt=1,
 /
 &wt type='TEMP0', istep1=0, istep2=1500, value1=50.0, value2=300.0 /
 &wt type='END' /
)"},
    {"produce", R"(Sample at 300 K and 1 bar
 &cntrl
  irest=1, ntx=5, nstlim=10000, dt=0.002, ntc=2, ntf=2, cut=8.0,
  ntt=3, gamma_ln=2.0, temp0=300.0, ig=1735,
  ntp=1, barostat=2, mcbarint=50, ntpr=50, ntwx=100, iwrap=1,
 /
)"},
};

/// Gives the name of the restart.
std::string run_stage(const fs::path& folder, const Stage& stage, const std::string& start) {
  const auto file = [&](const char* suffix) { return (folder / stage.name).string() + suffix; };
  Request request;
  request.overwrite = true;
  request.mdin = file(".in");
  request.prmtop = (folder / "salt-water.prmtop").string();
  request.inpcrd = start;
  request.mdout = file(".out");
  request.restrt = file(".rst7");
  request.mdcrd = file(".nc");
  request.mdinfo = (folder / "mdinfo").string();
  write_file(request.mdin, stage.mdin);
  log_info("\n$ lilliput md -O -i {} -p {} -c {} -o {} -r {} -x {} -inf {}", request.mdin,
           request.prmtop, start, request.mdout, request.restrt, request.mdcrd, request.mdinfo);
  run_jobs({request});
  return request.restrt;
}

struct Snapshot {
  std::vector<double> coordinates;
  double edge;

  [[nodiscard]] double at(int atom, int axis) const { return coordinates[3 * atom + axis]; }
  [[nodiscard]] double distance(int a, int b) const {
    double squared = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const double apart = at(a, axis) - at(b, axis);
      const double nearest = apart - edge * std::nearbyint(apart / edge);
      squared += nearest * nearest;
    }
    return std::sqrt(squared);
  }
};

std::vector<Snapshot> read_snapshots(const fs::path& trajectory, std::size_t atoms) {
  const NetcdfFile file = NetcdfFile::open(trajectory.string(), false);
  std::vector<Snapshot> snapshots;
  for (std::size_t frame = 0; frame < file.length("frame"); ++frame) {
    snapshots.push_back(
        {file.read("coordinates", 3 * atoms, frame), file.read("cell_lengths", 3, frame)[0]});
  }
  return snapshots;
}

struct Atoms {
  const char* name;
  int first, stride, count;

  int operator[](int index) const { return first + stride * index; }
};

/// g(r): the density of `others` at a distance r from the `centres`, over their mean density.
Curve radial_distribution(const std::vector<Snapshot>& snapshots, const Atoms& centres,
                          const Atoms& others) {
  constexpr int bins = 100;
  constexpr double width = 0.08;
  Curve curve{fmt::format("{} to {}", centres.name, others.name), {}, std::vector<double>(bins)};
  for (const Snapshot& snapshot : snapshots) {
    const double volume_per_pair = std::pow(snapshot.edge, 3) / centres.count / others.count;
    for (int i = 0; i < centres.count; ++i) {
      for (int j = 0; j < others.count; ++j) {
        const auto bin = static_cast<int>(snapshot.distance(centres[i], others[j]) / width);
        if (bin < bins && centres[i] != others[j]) curve.y[bin] += volume_per_pair;
      }
    }
  }
  for (int bin = 0; bin < bins; ++bin) {
    const double r = curve.x.emplace_back((bin + 0.5) * width);
    curve.y[bin] /= 4 * md::pi * r * r * width * static_cast<double>(snapshots.size());
  }
  return curve;
}

Curve seen_from_above(const Snapshot& snapshot, const Atoms& atoms, double dot_radius) {
  Curve curve{atoms.name, {}, {}, dot_radius};
  for (int i = 0; i < atoms.count; ++i) {
    curve.x.push_back(snapshot.at(atoms[i], 0));
    curve.y.push_back(snapshot.at(atoms[i], 1));
  }
  return curve;
}

void draw_structure(const fs::path& folder, const SaltWater& system) {
  const auto snapshots = read_snapshots(folder / "produce.nc", system.state.positions.size());
  const Atoms oxygen{"O", system.ion_count, 3, system.water_count};
  LineChart box{"The last frame, from above", "x (Å)", "y (Å)", {}, true};
  LineChart shells{"Shells of water", "distance (Å)", "radial distribution", {}};
  for (const Atoms& atoms : {oxygen, Atoms{"Na+", 0, 2, system.ion_count / 2},
                             Atoms{"Cl-", 1, 2, system.ion_count / 2}}) {
    box.curves.push_back(
        seen_from_above(snapshots.back(), atoms, atoms.first == oxygen.first ? 2 : 6));
    const Curve& curve = shells.curves.emplace_back(radial_distribution(snapshots, atoms, oxygen));
    const auto peak = std::max_element(curve.y.begin(), curve.y.end()) - curve.y.begin();
    log_info("first shell of {:<9} {:.2f} angstrom", curve.label, curve.x[peak]);
  }
  write_png(folder / "structure.png", {box, shells}, 2);
}

double mean(const std::vector<EnergyBlock>& blocks, const std::string& key) {
  double sum = 0;
  for (const EnergyBlock& block : blocks) sum += block.at(key);
  return sum / static_cast<double>(blocks.size());
}

}  // namespace

void run_demo(const fs::path& folder) {
  const SaltWater system = build_salt_water(/*side=*/9, /*ion_pairs=*/7);
  write_file(folder / "salt-water.prmtop", system.prmtop);
  std::string restart = (folder / "salt-water.inpcrd").string();
  write_restart(restart, false, "salt water", system.state);
  log_info("Molecular dynamics of {} waters and {} ions", system.water_count, system.ion_count);

  for (const Stage& stage : stages) restart = run_stage(folder, stage, restart);

  const auto blocks = parse_mdout(read_file(folder / "produce.out"));
  log_info("\nmean temperature         {:.1f} K\nmean density             {:.3f} g/mL",
           mean(blocks, "TEMP(K)"), mean(blocks, "Density"));
  draw_structure(folder, system);
  plot_mdout({folder / "minimise.out", folder / "heat.out", folder / "produce.out"},
             folder / "energies.png");
  log_info("pictures: {} and {}", (folder / "energies.png").string(),
           (folder / "structure.png").string());
}

}  // namespace lilliput::io::amber
