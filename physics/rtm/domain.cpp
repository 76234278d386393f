#include "physics/rtm/domain.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/error.hpp"
#include "physics/rtm/absorber.hpp"
#include "physics/rtm/blocks.hpp"
#include "physics/rtm/footprint.hpp"
#include "physics/rtm/reach.hpp"

namespace lilliput::rtm {
namespace {

struct Interval {
  int first;
  int last;
};

/// A wave that turns back at x has covered |x - source| + |x - receiver| by the time it is heard.
Interval aperture_along(int axis, const Problem& problem, const Point& source,
                        const Bounds& receivers, double longest_path) {
  const Grid& model = problem.earth.grid;
  const double low = std::min(source[axis], receivers.low[axis]);
  const double high = std::max(source[axis], receivers.high[axis]);
  double from = std::min(low, (source[axis] + receivers.low[axis] - longest_path) / 2);
  double to = std::max(high, (source[axis] + receivers.high[axis] + longest_path) / 2);
  if (problem.solver.aperture && axis != z_axis) {
    from = std::max(from, low - *problem.solver.aperture);
    to = std::min(to, high + *problem.solver.aperture);
  }
  if (problem.solver.free_surface && axis == z_axis) from = 0;
  const auto node = [&](double cells) {
    return static_cast<int>(std::clamp(cells, 0.0, model.shape[axis] - 1.0));
  };
  return {node(std::floor(from / model.spacing[axis]) - footprint_radius),
          node(std::ceil(to / model.spacing[axis]) + footprint_radius)};
}

/// The longest distance from the source to a receiver, leaving out the part along one axis.
double longest_offset_across(int axis, const Point& source, const Bounds& receivers) {
  double squared = 0;
  for (int other = 0; other < 3; ++other) {
    if (other == axis) continue;
    squared += std::pow(
        std::max(source[other] - receivers.low[other], receivers.high[other] - source[other]), 2);
  }
  return std::sqrt(squared);
}

/// The thinnest layer that absorbs the most grazing wave between the source and a receiver. All
/// lengths are in cells; the gaps are measured from the layer.
int layer_cells(int thinnest, double source_gap, double receiver_gap, double offset) {
  constexpr int thickest = 40;
  constexpr int increment = 4;
  constexpr double wanted_attenuation = 7;  // e^-7 is 0.1%
  constexpr double too_near = 1.99;         // for a point's footprint to keep out of a thin layer
  int cells = std::max(thinnest, std::min(source_gap, receiver_gap) < too_near ? 12 : 0);
  const auto attenuation = [&] {
    const double across = source_gap + receiver_gap + 2 * cells;
    return 2 * layer_strength(cells) * across / std::hypot(across, offset);
  };
  while (cells < thickest && attenuation() < wanted_attenuation) cells += increment;
  return cells;
}

/// A thin layer needs a narrow range of speeds, a long stencil, and waves that are not much longer
/// than it is. In 2-D a thick one costs little.
int thinnest_layer(const Problem& problem, const Plan& plan) {
  const int extra = (problem.solver.order < 8 ? 4 : 0) + (plan.points_per_wavelength > 12 ? 4 : 0);
  if (problem.earth.grid.dimensions == 2) return 16 + extra;
  return (plan.fastest > 1.5 * plan.slowest ? 12 : 8) + extra;
}

int transition_cells(const Problem& problem, const Plan& plan, int axis) {
  if (problem.earth.physics == Physics::isotropic) return 0;
  const double shortest_wavelength = plan.slowest / plan.top_frequency;
  const double cells = 2.5 * shortest_wavelength / problem.earth.grid.spacing[axis];
  return static_cast<int>(std::clamp(cells, 16.0, 32.0));
}

/// What each plane across an axis costs. A step waits for its slowest rank, so the cuts should suit
/// the median step, by work. Planes that it leaves out count half, which keeps parts alike in size.
std::vector<double> work_along(int axis, const Domain& domain, Physics physics,
                               const std::vector<Box>& active) {
  const double layer_cost = 1 + extra_work_in_layers(physics);
  const int planes = domain.grid.shape[axis];
  std::vector<double> work(planes + 1);
  for (const Box& box : active) {
    if (box.empty()) continue;
    const double area = static_cast<double>(box.cells()) / box.size(axis);
    work[box.low[axis]] += area;
    work[std::min(box.high[axis], planes)] -= area;
  }
  std::partial_sum(work.begin(), work.end(), work.begin());
  work.pop_back();
  const double half = *std::max_element(work.begin(), work.end()) / 2;
  const auto& [low, high] = domain.sides[axis];
  for (int plane = 0; plane < planes; ++plane) {
    const bool in_layer = plane < low.layer || plane >= planes - high.layer;
    work[plane] = (work[plane] < half ? 0.5 : 1) * (in_layer ? layer_cost : 1);
  }
  return work;
}

}  // namespace

Bounds::Bounds(const std::vector<Point>& points) : low(points.at(0)), high(low) {
  for (const Point& point : points) {
    for (int axis = 0; axis < 3; ++axis) {
      low[axis] = std::min(low[axis], point[axis]);
      high[axis] = std::max(high[axis], point[axis]);
    }
  }
}

Domain::Domain(const Problem& problem, const Plan& plan, const ShotGeometry& shot, double duration)
    : stencil(problem.solver.order),
      free_surface(problem.solver.free_surface),
      grid(problem.earth.grid),
      aperture{{0, 0, 0}, {1, 1, 1}},
      crew(problem.crew) {
  add_sides(problem, plan, shot, duration);
  std::vector<Box> active;
  if (crew.count() > 1)
    active = active_boxes(*this, plan, shot, static_cast<int>(std::lround(duration / plan.dt)));
  take_part(problem.earth, plan.snapshot_resolution > 0, active);
}

void Domain::add_sides(const Problem& problem, const Plan& plan, const ShotGeometry& shot,
                       double duration) {
  const Bounds receivers(shot.receivers);
  for (int axis = 0; axis < 3; ++axis) {
    if (!grid.has_axis(axis)) continue;
    const auto nodes =
        aperture_along(axis, problem, shot.source, receivers, plan.fastest * duration);
    const double h = grid.spacing[axis];
    const int transition = transition_cells(problem, plan, axis);
    const auto side = [&](double source_gap, double receiver_gap) {
      return Side{transition, layer_cells(thinnest_layer(problem, plan), source_gap + transition,
                                          receiver_gap + transition,
                                          longest_offset_across(axis, shot.source, receivers) / h)};
    };
    auto& [low, high] = sides[axis];
    low = side(shot.source[axis] / h - nodes.first, receivers.low[axis] / h - nodes.first);
    high = side(nodes.last - shot.source[axis] / h, nodes.last - receivers.high[axis] / h);
    if (axis == z_axis && free_surface) low = {};

    first[axis] = nodes.first - low.cells();
    aperture.low[axis] = low.cells();
    aperture.high[axis] = low.cells() + nodes.last - nodes.first + 1;
    grid.shape[axis] = aperture.high[axis] + high.cells();
  }
  const int padding = round_up(grid.shape[z_axis], row_rule().granule) - grid.shape[z_axis];
  sides[z_axis][1].layer += padding;
  grid.shape[z_axis] += padding;
}

// Cuts fall between the tiles of fx16 and the blocks of rounded snapshots, and so change no bit.
void Domain::take_part(const EarthModel& earth, bool rounds_snapshots,
                       const std::vector<Box>& active) {
  const Physics physics = earth.physics;
  const bool tilted = physics == Physics::tti;
  const bool has_y = grid.has_axis(y_axis);
  const int reach = slope_radius(stencil.radius);
  const int depth = std::max(tilted ? 2 * reach : stencil.radius, footprint_radius);
  const int tile = earth.precision == Precision::fx16 ? 1 << tile_bits : 1;
  const int block = rounds_snapshots ? block_length : tile;
  // A face across y must be packed, and one across z also breaks the rows. A rim is also
  // left out of the passes that take several steps, which TTI does not have.
  const int face = tilted ? depth : 3 * depth / 2;
  const auto along = [&](int axis, int granule, int thinnest, double cost) {
    return Decomposition::Axis{grid.shape[axis], granule, thinnest, cost,
                               work_along(axis, *this, physics, active)};
  };
  const auto chosen = Decomposition::choose(
      {along(x_axis, has_y ? tile : block, depth, face), along(y_axis, block, depth, 2 * face),
       along(z_axis, block_width, widest_vector, 12 * face)},
      crew.count());
  if (!chosen) {
    throw InputError("solver.ranks_per_shot",
                     fmt::format("a shot's grid of {} cells is too small to cut into {} parts",
                                 grid.cells(), crew.count()),
                     "lower solver.ranks_per_shot");
  }
  cuts = *chosen;
  part = cuts.part(crew.index());

  const Box whole{{0, 0, free_surface ? -reach : 0},
                  {grid.shape[x_axis], grid.shape[y_axis], grid.shape[z_axis]}};
  filled = tilted ? intersection(dilated(part, reach), whole) : part;
  // Slopes are found in the halo too, a whole vector at a time.
  halo = {depth, has_y ? depth : 0, tilted ? widest_vector : depth};
  layout = layout_of({part.size(x_axis), part.size(y_axis), part.size(z_axis)}, halo);
}

}  // namespace lilliput::rtm
