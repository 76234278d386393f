#include "physics/rtm/budget.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/log.hpp"
#include "core/runtime.hpp"
#include "physics/rtm/blocks.hpp"
#include "physics/rtm/clock.hpp"
#include "physics/rtm/footprint.hpp"
#include "physics/rtm/offset_classes.hpp"
#include "physics/rtm/reach.hpp"
#include "physics/rtm/sizes.hpp"
#include "platforms/cores.hpp"
#include "platforms/machine.hpp"
#include "platforms/side_by_side.hpp"

namespace lilliput::rtm {
namespace {

using Bytes = std::size_t;

bool has_gpu() { return back_end_name() == "CUDA"; }
std::string size_text(Bytes bytes) { return format_bytes(static_cast<std::int64_t>(bytes)); }
void at_least(Bytes& bytes, Bytes least) { bytes = std::max(bytes, least); }

Bytes least_in(const Group& crew, Bytes bytes) {
  return static_cast<Bytes>(-crew.largest(-static_cast<double>(bytes)));
}

/// The most that any one shot takes.
struct Needs {
  Bytes device = 0;  ///< for one wave, without snapshots
  Bytes host = 0;
  Bytes merging = 0;   ///< on the host too, but once for all of a rank's shots
  Bytes state = 0;     ///< of a wave, and so of a checkpoint
  Bytes snapshot = 0;  ///< if nothing in it is quiet
  Bytes snapshots = 0;
  int levels = 0;              ///< that are imaged
  double forward_updates = 0;  ///< over all shots
  double backward_updates = 0;
};

/// Without a GPU, kernels and host draw on the same memory.
class Room {
 public:
  Room(const Problem& problem, const Needs& needs) {
    const auto usable = [&](std::int64_t free, int sharers) {
      return least_in(problem.crew, static_cast<Bytes>(free) / 100 * 94 / sharers);
    };
    const Bytes host = usable(free_host_memory(), problem.ranks_on_node);
    const Bytes for_host = needs.host + needs.merging;
    require(for_host + (has_gpu() ? 0 : needs.device), host, "memory");
    const Bytes free =
        has_gpu() ? usable(free_device_memory(),
                           divide_up(problem.ranks_on_node, static_cast<int>(find_gpus().size())))
                  : host - for_host;
    const Bytes device = std::min(free, problem.solver.memory.value_or(free));
    require(needs.device, device, device < free ? "memory under solver.memory" : "GPU memory");
    on_device = device - needs.device;
    on_host = has_gpu() ? host - for_host : 0;
  }

  Bytes on_device;  ///< left for snapshots
  Bytes on_host;

 private:
  static void require(Bytes needed, Bytes free, const char* what) {
    if (needed <= free) return;
    throw InputError("model",
                     fmt::format("the job needs {} of {}, but there is room for {}",
                                 size_text(needed), what, size_text(free)),
                     "narrow solver.aperture, set model.precision = \"fx16\", use a coarser "
                     "grid (solver.spacing = \"auto\") with a higher solver.order, or raise "
                     "solver.ranks_per_shot");
  }
};

void add_snapshots(const Domain& domain, const Clock& clock, const std::vector<Box>& active,
                   const Quantiser& quantiser, Needs& needs) {
  Bytes total = 0;
  for (int level = clock.stride; level <= clock.steps; level += clock.stride) {
    const Blocks blocks(domain, imaged_part(domain, active[level]));
    const Bytes bytes = blocks.most_bytes(quantiser.most_bits);
    at_least(needs.snapshot, bytes);
    total += bytes;
  }
  at_least(needs.snapshots, total);
  needs.levels = std::max(needs.levels, clock.steps / clock.stride);
}

/// `options` is null for modelling.
void add_shot(const Problem& problem, const ImageOptions* options, const ShotGeometry& shot,
              const TimeAxis& record, Plan& plan, Needs& needs) {
  const EarthModel& earth = problem.earth;
  const Clock clock(plan, record);
  const Domain domain(problem, plan, shot, clock.duration());
  const auto active = active_boxes(domain, plan, shot, clock.steps);
  plan.steps = std::max<std::int64_t>(plan.steps, clock.steps);
  double updates = 0;
  for (const Box& box : active) updates += static_cast<double>(box.cells());
  needs.forward_updates += updates;

  const Bytes state = state_floats(domain, earth.physics) * sizeof(float);
  if (state > needs.state) plan.largest_grid = domain.grid.shape;
  at_least(needs.state, state);
  Bytes fields = 0;
  Bytes per_receiver = sizeof(Footprint) +
                       clock.every(options != nullptr ? 1 : clock.stride).samples * sizeof(float);
  Bytes host = shot.receivers.size() * record.samples * sizeof(float);
  if (options != nullptr) {
    const Bytes runs =
        Bytes{2} * footprint_width * (earth.grid.dimensions == 3 ? footprint_width : 1);
    per_receiver += runs * (sizeof(Runs::Term) + sizeof(Runs::Start));
    fields += options->illumination ? 2 : 1;
    const Bytes passes = group_by_offset(shot, options->offsets).size();
    const Bytes terms = passes + (options->illumination ? 1 : 0);
    host += terms * domain.own(domain.aperture).cells() * sizeof(float);
    needs.backward_updates += updates * static_cast<double>(passes);
    add_snapshots(domain, clock, active, Quantiser(plan.snapshot_resolution), needs);
  }
  const Bytes points = shot.receivers.size() * per_receiver;
  at_least(needs.device, medium_bytes(domain, earth) + state +
                             fields * domain.layout.size * sizeof(float) + points);
  at_least(needs.host, 2 * host + points);  // one result is saved while the next is made
}

Needs add_shots(const Problem& problem, const ImageOptions* options, const Survey& survey,
                Plan& plan) {
  Needs needs;
  plan.shots = survey.shots();
  for (std::size_t shot = 0; shot < survey.shots(); ++shot) {
    add_shot(problem, options, survey.geometry(shot), survey.time(shot), plan, needs);
  }
  // The ranks of a crew must make the same choices.
  for (Bytes* bytes :
       {&needs.device, &needs.host, &needs.state, &needs.snapshot, &needs.snapshots}) {
    *bytes = static_cast<Bytes>(problem.crew.largest(static_cast<double>(*bytes)));
  }
  return needs;
}

/// Rough rates, from an H100's multiprocessors and from recent x86 cores.
double updates_per_second(Physics physics) {
  const double cost = physics == Physics::isotropic ? 1 : physics == Physics::vti ? 2 : 4.5;
  return (has_gpu() ? 1.1e9 : 0.35e9 * std::sqrt(describe_cpu().lanes)) * parallel_units() / cost;
}

/// Either 1 or `most`, for a rank's `shots`. A step of one shot loses a fixed time in launches, or
/// in the meeting of threads. Side by side, a host loses the threads that have no shot, and the
/// caches that they would share.
Bytes best_shots_at_once(const Problem& problem, const Needs& needs, const Plan& plan, Bytes shots,
                         Bytes most) {
  const double step_seconds = needs.forward_updates / static_cast<double>(plan.shots * plan.steps) /
                              updates_per_second(problem.earth.physics);
  if (has_gpu()) return step_seconds < 10e-6 ? std::min<Bytes>(most, 8) : 1;
  const int threads = SideBySide::most_workers();
  const double divided = step_seconds / (step_seconds + 0.75e-6 * threads);
  const double busy =
      static_cast<double>(shots) / static_cast<double>(divide_up(shots, most) * threads);
  const bool fits_cache = needs.state <= static_cast<Bytes>(own_cache_bytes());
  return (fits_cache ? 0.9 : 0.6) * busy > divided ? most : 1;
}

/// Only shots that need no other rank and no file, and that leave half of the room free.
void choose_shots_at_once(const Problem& problem, const Needs& needs, const Room& room,
                          Plan& plan) {
  if (problem.crew.count() > 1 || plan.snapshot_ring > 0 || !is_loaded(problem.earth)) return;
  const Bytes device = needs.device + plan.device_bytes;
  const Bytes fitting = has_gpu() ? std::min(room.on_device / device, room.on_host / needs.host)
                                  : room.on_device / (device + needs.host);
  const Bytes shots = divide_up(plan.shots, problem.crews);
  const Bytes most = std::min({shots, fitting / 2, static_cast<Bytes>(SideBySide::most_workers())});
  if (most < 2) return;
  const std::optional<int>& asked = problem.solver.shots_at_once;
  plan.shots_at_once =
      static_cast<int>(asked ? std::clamp<Bytes>(*asked, 1, most)
                             : best_shots_at_once(problem, needs, plan, shots, most));
}

void add_totals(const Problem& problem, const Needs& needs, Plan& plan) {
  const EarthModel& earth = problem.earth;
  plan.device_bytes = (plan.device_bytes + needs.device) * plan.shots_at_once;
  plan.host_bytes += needs.host * plan.shots_at_once + needs.merging;
  for (const auto property : earth_properties)
    plan.host_bytes += (earth.*property).values.size() * sizeof(float);
  plan.cell_updates += needs.forward_updates + needs.backward_updates;
  plan.estimated_seconds =
      plan.cell_updates / updates_per_second(earth.physics) / problem.crew.count();
}

/// The three ways of keeping snapshots, and what each would take.
class Keeping {
 public:
  Keeping(const Needs& needs, const Room& room, Bytes disk)
      : needs_(needs),
        room_(room),
        disk_(disk),
        ring_(std::max(2 * needs.snapshot,
                       std::min({16 * needs.snapshot, needs.snapshots, room.on_device / 4}))),
        segment_(
            static_cast<int>(std::ceil(std::sqrt(needs.levels * static_cast<double>(needs.state) /
                                                 static_cast<double>(needs.snapshot))))),
        checkpoints_(divide_up(needs.levels, segment_) * needs.state) {}

  [[nodiscard]] bool fits(SnapshotMode mode) const {
    if (mode == SnapshotMode::recompute) return checkpoints_ + segment_bytes() <= room_.on_device;
    if (mode == SnapshotMode::memory && needs_.snapshots <= room_.on_device) return true;
    if (ring_ > room_.on_device) return false;
    return mode == SnapshotMode::disk ? needs_.snapshots <= disk_ : overflow() <= room_.on_host;
  }

  [[nodiscard]] std::string describe(SnapshotMode mode) const {
    if (mode == SnapshotMode::memory) {
      return fmt::format("\"memory\" takes up to {} of {}", size_text(needs_.snapshots),
                         size_text(room_.on_device + room_.on_host));
    }
    if (mode == SnapshotMode::recompute) {
      return fmt::format("\"recompute\" takes {} of {}", size_text(checkpoints_ + segment_bytes()),
                         size_text(room_.on_device));
    }
    return fmt::format("\"disk\" takes up to {} of {} of scratch, and {} of memory",
                       size_text(needs_.snapshots), size_text(disk_), size_text(disk_ring()));
  }

  void apply(SnapshotMode mode, Plan& plan) const {
    plan.snapshots = mode;
    plan.snapshots_per_segment = needs_.levels;
    if (mode == SnapshotMode::recompute) {
      plan.snapshots_per_segment = segment_;
      plan.resident_snapshots = segment_bytes();
      plan.device_bytes = checkpoints_;
      plan.cell_updates = needs_.backward_updates;
    } else if (mode == SnapshotMode::disk) {
      plan.snapshot_ring = disk_ring();
      plan.disk_bytes = plan.spilled_snapshots = needs_.snapshots;
    } else if (needs_.snapshots <= room_.on_device) {
      plan.resident_snapshots = needs_.snapshots;
    } else {
      plan.snapshot_ring = ring_;
      plan.resident_snapshots = room_.on_device - ring_;
      plan.host_bytes = plan.spilled_snapshots = overflow();
    }
    plan.device_bytes += plan.resident_snapshots + plan.snapshot_ring;
  }

 private:
  [[nodiscard]] Bytes segment_bytes() const {
    return std::min(segment_ * needs_.snapshot, needs_.snapshots);
  }
  /// The newest snapshots are the first to be needed, so those in the ring never wait for the disk.
  [[nodiscard]] Bytes disk_ring() const {
    return std::max(2 * needs_.snapshot, std::min(needs_.snapshots / 2, room_.on_device));
  }
  /// The device may be left with a gap that is just too small for a snapshot.
  [[nodiscard]] Bytes overflow() const {
    return needs_.snapshots + needs_.snapshot + ring_ - room_.on_device;
  }

  Needs needs_;
  Room room_;
  Bytes disk_;
  Bytes ring_;
  int segment_;        ///< snapshots between checkpoints, for the least memory
  Bytes checkpoints_;  ///< the second wave included
};

void choose_snapshots(SnapshotMode asked, const Keeping& keeping, Plan& plan) {
  std::string passed_over;
  for (const auto mode : {SnapshotMode::memory, SnapshotMode::recompute, SnapshotMode::disk}) {
    if ((asked == mode || asked == SnapshotMode::automatic) && keeping.fits(mode)) {
      keeping.apply(mode, plan);
      plan.snapshot_reason = asked == mode ? "as asked: " : "the fastest that fits: " + passed_over;
      plan.snapshot_reason += keeping.describe(mode);
      return;
    }
    passed_over += keeping.describe(mode) + (mode == SnapshotMode::disk ? "" : "; ");
  }
  throw InputError("image.snapshots", "the snapshots do not fit: " + passed_over,
                   "choose a way that fits or a larger scratch folder, raise image.tolerance, or "
                   "narrow solver.aperture");
}

}  // namespace

void budget_modelling(const Problem& problem, const Survey& survey, Plan& plan) {
  const Needs needs = add_shots(problem, nullptr, survey, plan);
  choose_shots_at_once(problem, needs, Room(problem, needs), plan);
  add_totals(problem, needs, plan);
}

void budget_migration(const Problem& problem, const ImageOptions& options, const Survey& survey,
                      const Scratch& scratch, Plan& plan) {
  Needs needs = add_shots(problem, &options, survey, plan);
  // A slab of a sum, and one of what is being added to it.
  const Index slab = slabs_of(all_nodes(problem.earth.grid)).front().cells();
  needs.merging = slab * 2 * 2 * sizeof(std::int64_t);
  const Room room(problem, needs);
  const Bytes disk = least_in(problem.crew, scratch.free_bytes() / problem.ranks_on_node);
  choose_snapshots(options.snapshots, Keeping(needs, room, disk), plan);
  choose_shots_at_once(problem, needs, room, plan);
  add_totals(problem, needs, plan);
}

}  // namespace lilliput::rtm
