#include "io/seismic/plan_report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

#include "core/log.hpp"
#include "core/runtime.hpp"
#include "io/seismic/volume.hpp"

namespace lilliput::io {
namespace {

template <class... Values>
void log_row(std::string_view name, fmt::format_string<Values...> format, Values&&... values) {
  log_info("{:<12}{}", name, fmt::format(format, std::forward<Values>(values)...));
}

std::string left_out(const TraceCounts& traces) {
  std::string text;
  for (const auto& [count, why] : {std::pair{traces.dead, "dead or auxiliary"},
                                   {traces.unselected, "not selected"},
                                   {traces.outside, "outside the model"}}) {
    if (count > 0) text += fmt::format("{} {} {}", text.empty() ? "; left out:" : ",", count, why);
  }
  return text;
}

}  // namespace

void log_plan(const rtm::Problem& problem, const MapFrame& frame, const TraceCounts& traces,
              const rtm::Plan& plan, const DiskUse& disk, const Group& ranks) {
  constexpr std::array snapshots{"auto", "memory", "disk", "recompute"};
  const rtm::EarthModel& earth = problem.earth;
  rtm::Grid largest = earth.grid;
  largest.shape = plan.largest_grid;

  const std::size_t own_shots = divide_up(plan.shots, problem.crews);

  log_row("back end", "{}", describe_back_end());
  if (ranks.count() > 1) {
    log_row("ranks", "{}, with {} to a shot; memory and scratch are for each", ranks.count(),
            problem.crew.count());
    log_placement();
  }
  log_row("model", "{}-D {} in {}, {:.0f} to {:.0f} m/s, {}", earth.grid.dimensions,
          name_of(earth.physics), name_of(earth.precision), plan.slowest, plan.fastest,
          problem.solver.free_surface ? "free surface" : "absorbing top");
  log_row("grid", "{} nodes at {:.6g} m, {}", fmt::join(shape_of(earth.grid), " x "),
          fmt::join(spacing_of(earth.grid), " x "), frame.span_of(earth.grid));
  log_row("survey", "{} shot{}, {} traces{}", plan.shots, plan.shots == 1 ? "" : "s", traces.used,
          left_out(traces));
  log_row("each shot", "up to {} nodes with absorbing layers, and {} steps",
          fmt::join(shape_of(largest), " x "), plan.steps);
  if (plan.shots_at_once > 1) log_row("at once", "{} shots, side by side", plan.shots_at_once);
  log_row("step", "{:.4g} ms, stable up to {:.4g} ms; order {} in space", plan.dt * 1000,
          plan.stable_dt * 1000, problem.solver.order);
  log_row("sampling", "{:.1f} points per wavelength at {:.1f} Hz", plan.points_per_wavelength,
          plan.top_frequency);
  if (plan.imaging_stride > 0) {
    log_row("imaging", "every {} steps ({:.3g} ms)", plan.imaging_stride,
            plan.imaging_stride * plan.dt * 1000);
    log_row("snapshots", "{}: {}", snapshots.at(static_cast<int>(plan.snapshots)),
            plan.snapshot_reason);
  }
  log_row("memory", "{} for the kernels, {} more on the host", format_bytes(plan.device_bytes),
          format_bytes(plan.host_bytes));
  log_row("disk", "{} of output, up to {} of checkpoint, {} of scratch", format_bytes(disk.output),
          format_bytes(disk.checkpoint), format_bytes(plan.disk_bytes));
  log_row("time", "about {}", format_duration(plan.estimated_seconds * own_shots / plan.shots));
  if (plan.shots < static_cast<std::size_t>(problem.crews)) {
    log_warning(fmt::format("there is work for only {} of the ranks; raise solver.ranks_per_shot",
                            plan.shots * problem.crew.count()));
  }
  for (const std::string& warning : plan.warnings) log_warning(warning);
}

}  // namespace lilliput::io
