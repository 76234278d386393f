// Checks a job and decides how to run it, without running it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "core/group.hpp"
#include "physics/rtm/earth_model.hpp"
#include "physics/rtm/earth_summary.hpp"
#include "physics/rtm/options.hpp"
#include "physics/rtm/resample.hpp"
#include "physics/rtm/scratch.hpp"
#include "physics/rtm/survey.hpp"
#include "physics/rtm/wavelet.hpp"

namespace lilliput::rtm {

/// What modelling and migration have in common.
struct Problem {
  EarthModel earth;
  Wavelet wavelet;
  SolverOptions solver;
  Group crew;             ///< the ranks that share each shot's grid
  int crews = 1;          ///< that share the survey's shots
  int ranks_on_node = 1;  ///< that share this one's memory, GPUs and scratch folder
};

struct Plan {
  double dt = 0;         ///< seconds
  double stable_dt = 0;  ///< the limit for this model, grid and order
  double slowest = 0;    ///< m/s, over all cells and directions
  double fastest = 0;
  double top_frequency = 0;          ///< Hz; 99% of the wavelet's energy lies below it
  double points_per_wavelength = 0;  ///< at `top_frequency` and the slowest speed
  std::size_t shots = 0;
  int shots_at_once = 1;    ///< that a rank should run side by side; the bytes below are for all
  std::int64_t steps = 0;   ///< of the longest shot
  Index3 largest_grid{};    ///< of any shot: its aperture and absorbing layers
  double cell_updates = 0;  ///< over the whole job, without the cells that are skipped
  std::size_t device_bytes = 0;  ///< the most that is held at once
  std::size_t host_bytes = 0;
  std::uint64_t disk_bytes = 0;  ///< scratch
  double estimated_seconds = 0;

  int imaging_stride = 0;  ///< steps between correlations; migration only, as are the next two
  SnapshotMode snapshots = SnapshotMode::memory;  ///< never `automatic`
  std::string snapshot_reason;

  std::vector<std::string> warnings;  ///< whole sentences, for the log

  // The rest is for the drivers.
  EarthSummary earth;
  Wavelet wavelet;  ///< after any low-pass filter
  Band source_band;
  Band data_band;                      ///< of the gathers that are migrated
  double snapshot_resolution = 0;      ///< of a block, as a fraction of its peak
  int snapshots_per_segment = 0;       ///< that are recomputed at a time
  std::size_t resident_snapshots = 0;  ///< bytes of them that the device keeps
  std::size_t spilled_snapshots = 0;   ///< the most that go to the host or the disk
  std::size_t snapshot_ring = 0;       ///< bytes through which those leave and return
};

/// As logs spell them.
const char* name_of(Physics physics);
const char* name_of(Precision precision);

/// Both check the model's values, the options and the fit in memory, and throw an InputError whose
/// place is the key at fault, such as "model.vp" or "solver.dt".
Plan plan_modelling(const Problem& problem, const Survey& survey);
Plan plan_migration(const Problem& problem, const ImageOptions& options, const Survey& survey,
                    const Scratch& scratch);

}  // namespace lilliput::rtm
