// Drives both workloads from C++, with no input file. Plain C++: neither needs a kernel of ours.
#include <algorithm>
#include <cmath>

#include "core/log.hpp"
#include "core/runtime.hpp"
#include "physics/md/dynamics.hpp"
#include "physics/rtm/migration.hpp"
#include "physics/rtm/modelling.hpp"

using namespace lilliput;

/// One shot, held in memory: modelling fills it in, and migration reads it.
struct OneShot : rtm::GatherSource, rtm::GatherSink {
  rtm::Gather gather;

  std::size_t shots() const override { return 1; }
  rtm::ShotGeometry geometry(std::size_t) const override { return gather.geometry; }
  rtm::TimeAxis time(std::size_t) const override { return gather.time; }
  rtm::Gather read(std::size_t) override { return gather; }
  void write(std::size_t, const rtm::Gather& modelled) override { gather = modelled; }
};

/// A disk with no room keeps the snapshots in memory.
struct NoDisk : rtm::Scratch {
  std::uint64_t free_bytes() const override { return 0; }
  void write(std::uint64_t, const std::byte*, std::size_t) override {}
  void read(std::uint64_t, std::byte*, std::size_t) override {}
};

/// Shoots over a step in speed between 590 and 600 m, and finds it again.
bool image_a_reflector() {
  rtm::Problem problem;
  problem.wavelet = rtm::ricker(15, 0.1);
  const rtm::Grid grid = problem.earth.grid = {2, {201, 1, 91}, {10, 10, 10}};
  for (std::size_t cell = 0; cell < grid.cells(); ++cell) {
    problem.earth.vp.values.push_back(cell % 91 < 60 ? 2000 : 2400);
  }
  OneShot shot;
  shot.gather.time = {0, 0.004, 251};
  shot.gather.geometry.source = {1000, 0, 20};
  for (int i = 0; i <= 100; ++i) shot.gather.geometry.receivers.push_back({500.0 + 10 * i, 0, 20});

  Timetable timetable;
  rtm::model_survey(problem, rtm::plan_modelling(problem, shot), shot, shot, timetable);

  problem.earth.vp = {2000, {}};
  const rtm::ImageOptions options;
  NoDisk disk;
  const rtm::Plan plan = rtm::plan_migration(problem, options, shot, disk);
  const rtm::Image image = rtm::migrate_survey(problem, options, plan, shot, disk, timetable);

  const float* column = &image.stack[grid.index(100, 0, 0)];
  const auto depth = 10 * (std::max_element(column + 30, column + 91) - column);
  log_info("the image peaks at {} m", depth);
  return depth == 590 || depth == 600;
}

struct EnergyRange : md::DynamicsSink {
  double least = HUGE_VAL, most = -HUGE_VAL, most_kinetic = 0;

  void energies(const md::StepReport& report) override {
    least = std::min(least, report.potential.total() + report.kinetic);
    most = std::max(most, report.potential.total() + report.kinetic);
    most_kinetic = std::max(most_kinetic, report.kinetic);
  }
};

/// Lets two argon atoms fall into each other's well, and sees the energy hold.
bool swing_an_argon_pair() {
  constexpr double depth = 0.238;  // kcal/mol
  const double sigma6 = std::pow(3.405, 6);
  md::System argon;
  argon.masses = {39.95, 39.95};
  argon.charges = {0, 0};
  argon.types = {0, 0};
  argon.lennard_jones = {1, {4 * depth * sigma6 * sigma6}, {4 * depth * sigma6}, {}};

  md::State start;
  start.positions = {{10, 10, 10}, {14.5, 10, 10}};
  start.box = {{25, 25, 25}, {90, 90, 90}};
  md::DynamicsSettings settings;
  settings.steps = 500;
  settings.time_step = 0.004;
  settings.output.energies = 10;

  EnergyRange range;
  md::run_dynamics(argon, start, settings, range);
  log_info("up to {:.4f} kcal/mol became kinetic; the total strayed by {:.1e}", range.most_kinetic,
           range.most - range.least);
  return range.most_kinetic > 0.05 && range.most - range.least < 1e-4;
}

int main() {
  const Runtime runtime;
  return image_a_reflector() && swing_an_argon_pair() ? 0 : 1;
}
