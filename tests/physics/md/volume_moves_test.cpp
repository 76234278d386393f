#include "physics/md/volume_moves.hpp"

#include <catch2/catch.hpp>

#include "physics/md/dynamics.hpp"

namespace lilliput::md {
namespace {

constexpr double joules_per_kcal_per_mol = 4184 / 6.02214076e23;

struct MeanVolume final : DynamicsSink {
  double sum = 0;
  int count = 0;

  void energies(const StepReport& report) override {
    sum += report.volume;
    ++count;
  }
};

TEST_CASE("The Monte Carlo barostat gives an ideal gas its volume", "[md][barostat][long]") {
  constexpr int side = 5;
  constexpr int atoms = side * side * side;
  System gas;
  gas.masses.assign(atoms, 1e4);
  gas.charges.assign(atoms, 0);
  gas.types.assign(atoms, 0);
  gas.lennard_jones = {1, {0}, {0}, {}};
  State start{{}, {}, {{15, 15, 15}}, 0};
  for (int i = 0; i < atoms; ++i) {
    const auto along = [i](int stride) { return 3.0 * (i / stride % side); };
    start.positions.push_back({along(1), along(side), along(side * side)});
  }

  DynamicsSettings settings;
  settings.forces.cutoff = 2;
  settings.forces.grid = {8, 8, 8};
  settings.steps = 6000;
  settings.output.energies = 5;
  settings.pressure.barostat = Barostat::monte_carlo;
  settings.pressure.target = 1300;
  settings.pressure.trial_interval = 1;
  MeanVolume mean;
  run_dynamics(gas, start, settings, mean);

  const double cubic_metres = (atoms + 1) * 1.380649e-23 * 300 / 1300e5;
  CHECK(mean.sum / mean.count == Approx(cubic_metres * 1e30).epsilon(0.04));
}

TEST_CASE("Surface tension does work on the area of each interface", "[md][barostat]") {
  PressureControl control;
  control.target = 0;
  control.normal_axis = 1;
  control.surface_tension = 30;  // mN/m
  const double joules = -2 * 30e-3 * (40e-10 * 50e-10);
  CHECK(external_energy(control, {{40, 70, 50}}) ==
        Approx(joules / joules_per_kcal_per_mol).epsilon(1e-4));
}

}  // namespace
}  // namespace lilliput::md
