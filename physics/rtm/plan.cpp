#include "physics/rtm/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

#include "core/error.hpp"
#include "physics/rtm/budget.hpp"
#include "physics/rtm/stencil.hpp"

namespace lilliput::rtm {
namespace {

constexpr double fewest_points_per_wavelength = 3;

void require_positive(const char* key, const std::optional<double>& value) {
  if (!value || (*value > 0 && std::isfinite(*value))) return;
  throw InputError(key, fmt::format("{} is {:g}, but must be positive", key, *value),
                   "correct it, or remove it to get the default");
}

void check_solver(const SolverOptions& solver) {
  if (solver.order % 2 != 0 || solver.order < 2 * min_radius || solver.order > 2 * max_radius) {
    throw InputError("solver.order", fmt::format("there is no stencil of order {}", solver.order),
                     "use an even order from 4 to 16");
  }
  require_positive("solver.dt", solver.dt);
  if (solver.aperture != 0.0) require_positive("solver.aperture", solver.aperture);
}

void check_image(const ImageOptions& options) {
  if (!(options.tolerance >= 0 && options.tolerance < 1)) {
    throw InputError(
        "image.tolerance",
        fmt::format("the tolerance is {:g}, not a fraction from 0 to below 1", options.tolerance),
        "give a relative error such as 1e-3, or 0 for none");
  }
  require_positive("image.interval", options.interval);
  require_positive("image.max_frequency", options.max_frequency);
  const auto& edges = options.offsets;
  if (edges.size() == 1 ||
      std::adjacent_find(edges.begin(), edges.end(), std::not_fn(std::less<>())) != edges.end()) {
    throw InputError("image.offsets", "the offsets do not rise from one edge to the next",
                     "give two or more rising edges, such as [0, 500, 1000]");
  }
}

double longest_record(const Survey& survey) {
  if (survey.shots() == 0) throw InputError("data.shots", "there is no shot", "give at least one");
  double end = survey.time(0).end();
  for (std::size_t shot = 1; shot < survey.shots(); ++shot)
    end = std::max(end, survey.time(shot).end());
  return end;
}

void check_wavelet(const Wavelet& wavelet, double record_end) {
  if (std::all_of(wavelet.samples.begin(), wavelet.samples.end(), std::logical_not<>())) {
    throw InputError("source.wavelet", "the wavelet is zero throughout",
                     "give one that holds a signal");
  }
  if (wavelet.start >= record_end) {
    throw InputError(
        "source.delay",
        fmt::format("the source starts at {:g} s, after the record has ended at {:g} s",
                    wavelet.start, record_end),
        "give the delay in seconds");
  }
}

Band band_up_to(double max_frequency) { return {0.8 * max_frequency, max_frequency}; }

/// The filter rings on both sides, so the result starts earlier and ends later.
Wavelet low_passed(const Wavelet& wavelet, double max_frequency) {
  if (band_up_to(max_frequency).pass >= band_edge(wavelet, 1 - 1e-8)) return wavelet;
  Resampling how;
  how.band = band_up_to(max_frequency);
  how.from = {wavelet.start, wavelet.interval, wavelet.samples.size()};
  const double ringing = 1.5 / (how.band.stop - how.band.pass);
  how.to.interval = 0.25 / max_frequency;
  how.to.start = wavelet.start - ringing;
  how.to.samples =
      static_cast<std::size_t>((how.from.end() + ringing - how.to.start) / how.to.interval) + 1;
  return {how.to.interval, resample(wavelet.samples, how), how.to.start};
}

/// The finest and the widest.
std::pair<double, double> spacings(const Grid& grid) {
  const auto& h = grid.spacing;
  return std::minmax({h[x_axis], h[z_axis], h[grid.dimensions == 3 ? y_axis : x_axis]});
}

void check_resolution(const Problem& problem, double record_end, Plan& plan) {
  const double h = spacings(problem.earth.grid).second;
  plan.points_per_wavelength = plan.slowest / (plan.top_frequency * h);
  const std::string finding = fmt::format(
      "{:.3g} points per wavelength at {:.3g} Hz, the top of the wavelet's band, and {:g} m/s",
      plan.points_per_wavelength, plan.top_frequency, plan.slowest);
  if (plan.points_per_wavelength < fewest_points_per_wavelength) {
    const double ratio = plan.points_per_wavelength / fewest_points_per_wavelength;
    throw InputError("model.spacing",
                     fmt::format("a spacing of {:g} m gives {}; 3 is the least", h, finding),
                     fmt::format("use a spacing under {:.3g} m or solver.spacing = \"auto\", or "
                                 "keep the band under {:.3g} Hz with a lower "
                                 "source.frequency or, to migrate, image.max_frequency",
                                 h * ratio, plan.top_frequency * ratio));
  }
  const double error =
      Stencil(problem.solver.order).phase_error(2 * pi / plan.points_per_wavelength);
  const double periods_late = error * plan.top_frequency * record_end;
  if (periods_late > 0.1) {
    plan.warnings.push_back(
        fmt::format("Waves will disperse: with {}, order {} makes them {:.2g}% too slow, or {:.2g} "
                    "periods late by the end of the record. Raise solver.order, refine the grid, "
                    "or set solver.spacing = \"auto\".",
                    finding, problem.solver.order, 100 * error, periods_late));
  }
}

// Time dispersion is removed afterwards, so the step can be as long as is stable. Where anisotropy
// jumps, the limit for a uniform medium is not a strict one, so more is kept in hand.
void choose_step(const Problem& problem, Plan& plan) {
  constexpr double rounding_margin = 0.999;
  plan.stable_dt =
      rounding_margin * Stencil(problem.solver.order).stable_dt(problem.earth.grid, plan.fastest);
  const double safety = problem.earth.physics == Physics::isotropic ? 0.98 : 0.92;
  plan.dt = problem.solver.dt.value_or(safety * plan.stable_dt);
  if (plan.dt > plan.stable_dt) {
    throw InputError(
        "solver.dt",
        fmt::format("dt = {:g} s is unstable: speeds reach {:g} m/s, so the limit is {:.3g} s",
                    plan.dt, plan.fastest, plan.stable_dt),
        "lower solver.dt, or remove it to have one chosen");
  }
}

void warn_of_clamping(const Grid& grid, Plan& plan) {
  if (plan.earth.clamped_cells == 0) return;
  plan.warnings.push_back(
      fmt::format("delta is above epsilon at {} of {} nodes. That would be unstable, so it is "
                  "lowered to epsilon there.",
                  plan.earth.clamped_cells, grid.cells()));
}

Plan plan_waves(const Problem& problem, const Survey& survey,
                const std::optional<double>& max_frequency) {
  const double record_end = longest_record(survey);
  check_solver(problem.solver);
  check_wavelet(problem.wavelet, record_end);

  Plan plan;
  plan.earth = summarise(problem.earth);
  plan.slowest = plan.earth.slowest;
  plan.fastest =
      *std::max_element(plan.earth.fastest_by_depth.begin(), plan.earth.fastest_by_depth.end());
  warn_of_clamping(problem.earth.grid, plan);
  plan.wavelet = max_frequency ? low_passed(problem.wavelet, *max_frequency) : problem.wavelet;
  plan.top_frequency = band_edge(plan.wavelet, 0.99);
  const double edge = band_edge(plan.wavelet, 1 - 1e-8);
  plan.source_band = Band{edge, 1.2 * edge}.below(0.5 / plan.wavelet.interval);
  check_resolution(problem, record_end, plan);
  choose_step(problem, plan);
  return plan;
}

// The product of two fields sums without aliasing if it is sampled at twice their top frequency.
void choose_imaging_stride(const ImageOptions& options, Plan& plan) {
  const double edge = band_edge(plan.wavelet, 0.9999);
  plan.data_band = {edge, 1.2 * edge};
  if (options.max_frequency && *options.max_frequency < plan.data_band.stop)
    plan.data_band = band_up_to(*options.max_frequency);
  const double longest = 0.5 / stepped_frequency(edge, plan.dt);
  const double steps = options.interval.value_or(longest) / plan.dt * (1 + 1e-9);
  plan.imaging_stride = static_cast<int>(std::clamp(steps, 1.0, 1e6));
  if (plan.imaging_stride * plan.dt * plan.top_frequency > 0.5) {
    plan.warnings.push_back(
        fmt::format("Imaging every {:.3g} s aliases the wavelet's band. Lower image.interval to "
                    "{:.3g} s or remove it.",
                    plan.imaging_stride * plan.dt, longest));
  }
}

// Rounding noise is white and fills the image, whose reflectors take little of it. The Laplacian
// filter then lifts the noise above them as the square of the cells in a wavelength.
double snapshot_resolution(const Grid& grid, const ImageOptions& options, const Plan& plan) {
  if (!options.laplacian) return options.tolerance / 16;
  const double cells =
      std::sqrt(plan.slowest * plan.fastest) / plan.top_frequency / spacings(grid).first;
  return options.tolerance / std::max(48.0, 1.33 * cells * cells);
}

}  // namespace

const char* name_of(Physics physics) {
  return std::array{"isotropic", "VTI", "TTI"}.at(static_cast<int>(physics));
}

const char* name_of(Precision precision) {
  return std::array{"fp32", "fx16", "fp16", "fp16n"}.at(static_cast<int>(precision));
}

Plan plan_modelling(const Problem& problem, const Survey& survey) {
  Plan plan = plan_waves(problem, survey, std::nullopt);
  const double nyquist = 0.5 / survey.time(0).interval;
  if (nyquist < 1.2 * plan.top_frequency) {
    plan.warnings.push_back(
        fmt::format("The wavelet reaches {:.3g} Hz, but the traces are filtered to hold nothing "
                    "above {:.3g} Hz. Lower survey.sample_interval to keep it all.",
                    plan.top_frequency, nyquist));
  }
  budget_modelling(problem, survey, plan);
  return plan;
}

Plan plan_migration(const Problem& problem, const ImageOptions& options, const Survey& survey,
                    const Scratch& scratch) {
  check_image(options);
  Plan plan = plan_waves(problem, survey, options.max_frequency);
  if (const double end = longest_record(survey); options.interval > end) {
    throw InputError("image.interval",
                     fmt::format("an interval of {:g} s is longer than the record of {:g} s",
                                 *options.interval, end),
                     "give it in seconds, or remove it");
  }
  choose_imaging_stride(options, plan);
  plan.snapshot_resolution = snapshot_resolution(problem.earth.grid, options, plan);
  budget_migration(problem, options, survey, scratch, plan);
  return plan;
}

}  // namespace lilliput::rtm
