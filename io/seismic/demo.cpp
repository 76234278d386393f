#include "io/seismic/demo.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/log.hpp"
#include "io/files/staged_file.hpp"
#include "io/hdf5/file.hpp"
#include "io/seismic/jobs.hpp"
#include "io/seismic/plot.hpp"

namespace lilliput::io {
namespace {

constexpr int nx = 801;
constexpr int nz = 291;
constexpr double cell = 6;  // metres

constexpr const char* job_text = R"(# A marine survey over a faulted anticline. To run it again:
#   lilliput model job.toml
#   lilliput migrate job.toml --set model.vp=earth.h5:/smooth

[model]
physics = "isotropic"
vp = "earth.h5:/vp"
spacing = [6.0, 6.0]

[source]
wavelet = "ricker"
frequency = 26.0
delay = 0.05

[survey]
sources = { first = [75.0, 12.0], step = [150.0, 0.0], count = 32 }
receivers = { first = [-1500.0, 12.0], step = [12.0, 0.0], count = 251 }
moving_receivers = true
duration = 1.8
sample_interval = 0.004

[data]
shots = "shots.sgy"
drop_outside = true

[solver]
aperture = 300.0

[image]
output = "image.h5"
illumination = true
direct_mute = 1500.0
water_mute = 1520.0
offsets = [0, 300, 600, 900, 1200, 1501]
)";

double bump(double x, double centre, double width) {
  return std::exp(-std::pow((x - centre) / width, 2));
}

/// Beds of uneven thickness whose speeds alternate about zero, by their depth when laid down.
double bedding(double depth) {
  const double bed = std::floor(depth / 64 + 0.3 * std::sin(depth / 47));
  return (std::fmod(bed, 2) == 0 ? 1 : -1) * (0.75 + 0.25 * std::sin(2.4 * bed));
}

/// Undoes three normal faults and then the folding, to find where a point was laid down.
double depth_when_laid(double x, double z) {
  struct Fault {
    double x_at_surface, run_per_depth, drop;
  };
  for (const Fault fault : {Fault{1350, -0.5, 85}, Fault{2750, 0.55, 100}, Fault{3600, 0.45, 70}}) {
    const bool is_hanging_wall = (x - fault.x_at_surface) / fault.run_per_depth > z;
    if (!is_hanging_wall) continue;
    x -= fault.drop * fault.run_per_depth;
    z -= fault.drop;
  }
  return z + 400 * bump(x, 2150, 700) + 150 * bump(x, 3900, 450) + 45 * std::sin(x / 330);
}

double speed_at(double x, double z) {
  const double sea_bed = 170 + 0.008 * x + 14 * std::sin(x / 420);
  const double unconformity = 400 + 0.014 * x + 24 * std::sin(x / 560 + 1);
  if (z < sea_bed) return 1500;
  if (z < unconformity) return 1400 + 1.1 * z + 45 * bedding(450 * z / unconformity);
  const double laid = depth_when_laid(x, z);
  const bool is_gas = laid > 1190 && z < 905 && std::abs(x - 2150) < 600;
  return is_gas ? 2200 : 1560 + 0.55 * z + 0.35 * laid + (40 + 0.11 * laid) * bedding(laid);
}

/// Averaged over each cell, so that dipping beds do not scatter like staircases.
std::vector<float> true_speeds() {
  std::vector<float> speeds;
  for (int x = 0; x < nx; ++x) {
    for (int z = 0; z < nz; ++z) {
      double sum = 0;
      for (int n = 0; n < 8; ++n) {
        sum += speed_at((x + (n * 3 % 8 - 3.5) / 8) * cell, (z + (n - 3.5) / 8) * cell);
      }
      speeds.push_back(static_cast<float>(sum / 8));
    }
  }
  return speeds;
}

/// Diffuses the slowness below the water, which keeps travel times and removes the reflectors.
std::vector<float> smoothed(std::vector<float> speeds) {
  constexpr int passes = 160;
  for (int pass = 0; pass < passes; ++pass) {
    const std::vector<float> before = speeds;
    const auto slowness = [&](int x, int z) {
      return 1 / before[std::clamp(x, 0, nx - 1) * nz + std::clamp(z, 0, nz - 1)];
    };
    for (int x = 0; x < nx; ++x) {
      for (int z = 0; z < nz; ++z) {
        if (before[x * nz + z] <= 1500) continue;
        speeds[x * nz + z] = 5 / (slowness(x, z) + slowness(x - 1, z) + slowness(x + 1, z) +
                                  slowness(x, z - 1) + slowness(x, z + 1));
      }
    }
  }
  return speeds;
}

void write_earth(const std::filesystem::path& path) {
  const std::vector<float> speeds = true_speeds();
  const std::vector<float> smooth = smoothed(speeds);
  StagedFile staged(path);
  hdf5::Writer file(staged.path());
  for (const auto& [name, values] : {std::pair{"/vp", &speeds}, {"/smooth", &smooth}}) {
    file.write(name, {nx, nz}, values->data());
    file.set(name, "spacing", std::vector{cell, cell});
    file.set(name, "units", "m/s");
  }
  file.close();
  staged.commit();
}

}  // namespace

void run_seismic_demo(const std::filesystem::path& folder) {
  const std::filesystem::path job = folder / "job.toml";
  write_earth(folder / "earth.h5");
  write_file(job, job_text);
  plot_seismic(job, {}, folder / "earth.png");

  log_info("Modelling a marine survey over a faulted anticline");
  run_modelling({job, {}});
  PlotOptions middle_shot;
  middle_shot.record = 16;
  middle_shot.gain = 2;
  plot_seismic(folder / "shots.sgy", middle_shot, folder / "shots.png");

  log_info("\nMigrating it in a smoothed model");
  run_migration({job, {"model.vp=earth.h5:/smooth"}});
  log_info("\nLook at earth.png, shots.png and image.png in {}", folder.string());
}

}  // namespace lilliput::io
