// Steps that are taken together, against the same steps one at a time.
#include "physics/rtm/time_tiles.hpp"

#include <atomic>
#include <catch2/catch.hpp>
#include <cmath>
#include <random>

#include "physics/rtm/wavefield.hpp"
#include "platforms/cores.hpp"
#include "tests/physics/rtm/scene.hpp"

namespace lilliput::rtm {
namespace {

/// Counts the steps that each column of a grid has taken, and the breaches of their order.
class Tally {
 public:
  Tally(const Box& grid, int reach) : grid_(grid), reach_(reach), taken_(grid.cells()) {}

  void take(int step, const Box& tile) {
    const Box box = intersection(tile, grid_);
    for_each_column(box, [&](std::atomic<int>& taken) { breaches_ += taken != step ? 1 : 0; });
    for (const int axis : {x_axis, y_axis}) {
      Box read = box;
      read.low[axis] -= reach_;
      read.high[axis] += reach_;
      if (box.empty()) continue;
      for_each_column(intersection(read, grid_), [&](std::atomic<int>& taken) {
        const int count = taken;
        breaches_ += count < step || count > step + 1 ? 1 : 0;
      });
    }
    for_each_column(box, [](std::atomic<int>& taken) { ++taken; });
  }

  int breaches_after(int steps) {
    for_each_column(grid_, [&](std::atomic<int>& taken) { breaches_ += taken != steps ? 1 : 0; });
    return breaches_;
  }

 private:
  template <class Visit>
  void for_each_column(const Box& box, const Visit& visit) {
    for (int x = box.low[x_axis]; x < box.high[x_axis]; ++x) {
      for (int y = box.low[y_axis]; y < box.high[y_axis]; ++y) visit(taken_[grid_.index(x, y, 0)]);
    }
  }

  Box grid_;
  int reach_;
  std::vector<std::atomic<int>> taken_;
  std::atomic<int> breaches_ = 0;
};

/// A grid of these proportions, in which each rank's part overflows its threads' caches.
Index3 large_shape(const Point& proportions, int ranks) {
  const double cells = 0.5 * static_cast<double>(own_cache_bytes()) * parallel_units() * ranks;
  const bool has_y = proportions[y_axis] > 0;
  const double volume =
      proportions[x_axis] * proportions[z_axis] * (has_y ? proportions[y_axis] : 1);
  const double scale = std::pow(cells / volume, has_y ? 1.0 / 3 : 0.5);
  Index3 shape{};
  for (int axis = 0; axis < 3; ++axis)
    shape[axis] = 1 + static_cast<int>(scale * proportions[axis]);
  return shape;
}

/// Noise comes from all over the grid, or from a crowd of points in a few places.
void require_same_bits(const Point& proportions, Physics physics, int order, int places) {
  const Group ranks = Group::world();
  Scene scene(large_shape(proportions, ranks.count()));
  const Grid& grid = scene.problem.earth.grid;
  CAPTURE(grid.shape, physics, order, places);
  scene.make_anisotropic(physics, 0.2F, 0.1F);
  scene.problem.solver.free_surface = true;
  scene.problem.solver.order = order;
  scene.problem.crew = ranks;

  std::mt19937 random(places);
  const auto fraction = [&] { return static_cast<double>(random() % 1000) / 999; };
  std::vector<Point> points{{0, 0, 0},
                            {grid.extent(x_axis), grid.extent(y_axis), grid.extent(z_axis)}};
  while (static_cast<int>(points.size()) < places) {
    points.push_back({fraction() * grid.extent(x_axis), fraction() * grid.extent(y_axis),
                      std::pow(fraction(), 3) * grid.extent(z_axis)});
  }
  while (points.size() < 1500) points.push_back(points[points.size() - places]);
  scene.add_shot(points[2], points, 0.06);
  const Plan plan = scene.plan();
  Propagator propagator(scene.problem, plan, scene.survey.geometry(0), scene.survey.time(0));
  const Domain& domain = propagator.domain;
  for (std::size_t level = 0; level < propagator.active.size(); ++level) {
    propagator.active[level] = all_nodes(domain.grid);
    propagator.active[level].low[x_axis] = static_cast<int>(level % 7);
  }

  Resampling how;
  how.from = scene.survey.time(0);
  how.band = plan.source_band;
  Samples noise(points.size() * how.from.samples);
  for (float& sample : noise) sample = static_cast<float>(fraction());
  const Emitter emitter(propagator, points, noise, how);

  WorkDone work;
  Timetable timetable;
  Wavefield together(propagator, work, timetable);
  Wavefield apart(propagator, work, timetable);
  REQUIRE(ranks.largest(together.steps_together(all_nodes(domain.grid))) > 1);
  int level = 0;
  for (const int goal : {5, 24, 3}) {
    together.run_to(goal, emitter);
    while (level != goal) apart.run_to(level += goal > level ? 1 : -1, emitter);
  }
  const auto cells_of = [&](const Wavefield& wave) {
    Samples cells;
    for (int x = 0; x < domain.layout.shape[x_axis]; ++x) {
      for (int y = 0; y < domain.layout.shape[y_axis]; ++y) {
        const float* const row = wave.pressure() + domain.layout.offset(x, y, 0);
        cells.insert(cells.end(), row, row + domain.layout.shape[z_axis]);
      }
    }
    return cells;
  };
  const Samples expected = cells_of(apart);
  REQUIRE(ranks.largest(norm(expected)) > 0);
  CHECK((cells_of(together) == expected));
}

}  // namespace

TEST_CASE("Tiles give each cell each step once, in an order that its stencil allows", "[rtm]") {
  std::mt19937 random(1);
  const auto between = [&](int low, int high) {
    return low + static_cast<int>(random() % (high - low + 1));
  };
  for (int trial = 0; trial < 100; ++trial) {
    Step step{};
    step.radius = between(2, 8);
    step.has_y = trial % 4 != 0;
    const Box grid{{0, 0, 0}, {between(20, 120), step.has_y ? between(20, 120) : 1, 1}};
    Box work{{0, 0, 0}, {0, 0, between(1, 4000)}};
    for (const int axis : {x_axis, y_axis}) {
      work.low[axis] = between(0, grid.high[axis] / 2);
      work.high[axis] = between(work.low[axis] + 1, grid.high[axis]);
      step.layers[axis].low = step.has_y ? 8 : 0;
      step.layers[axis].high = grid.high[axis] - step.layers[axis].low;
    }
    const int steps = between(1, 4);
    const int threads = between(1, 16);
    CAPTURE(trial, steps, threads);
    Tally tally(grid, step.radius);
    TimeTiles(step, work, steps, threads).for_each([&](int n, const Box& tile) {
      tally.take(n, tile);
    });
    REQUIRE(tally.breaches_after(steps) == 0);
  }
}

TEST_CASE("A host's steps give the same bits together as apart", "[rtm][ranks][long]") {
  require_same_bits({1, 1, 1}, Physics::isotropic, 8, 1500);
  require_same_bits({3, 3, 1}, Physics::isotropic, 6, 1500);
  require_same_bits({1, 3, 1}, Physics::vti, 4, 20);
  require_same_bits({1, 0, 1}, Physics::isotropic, 16, 1500);
  if (Group::world().count() > 1) require_same_bits({1, 0, 200}, Physics::vti, 8, 1500);
}

}  // namespace lilliput::rtm
