#include "tests/physics/rtm/scene.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/error.hpp"
#include "physics/rtm/modelling.hpp"
#include "platforms/math.hpp"

namespace lilliput::rtm {
namespace {

double wavelet_at(double time) {
  const double a = std::pow(pi * Scene::frequency * (time - Scene::delay), 2);
  return (1 - 2 * a) * std::exp(-a);
}

/// The wavelet convolved with H(t - a) / (2 pi sqrt(t^2 - a^2)), by the substitution t = a cosh(u).
double line_source(double time, double arrival) {
  constexpr double step = 0.02;
  double sum = wavelet_at(time - arrival) / 2;
  for (int i = 1; arrival * std::cosh(i * step) < time + Scene::delay; ++i) {
    sum += wavelet_at(time - arrival * std::cosh(i * step));
  }
  return sum * step / (2 * pi);
}

}  // namespace

void FakeDisk::write(std::uint64_t offset, const std::byte* data, std::size_t size) {
  const auto address = reinterpret_cast<std::uintptr_t>(data);
  if ((offset | size | address) % alignment != 0) throw std::logic_error("a write is not aligned");
  if (offset + size > actual) throw RunError("scratch", "the disk is full", "free some of it");
  const std::lock_guard lock(mutex_);
  bytes_.resize(std::max<std::size_t>(bytes_.size(), offset + size));
  std::copy_n(data, size, &bytes_[offset]);
}

void FakeDisk::read(std::uint64_t offset, std::byte* data, std::size_t size) {
  const std::lock_guard lock(mutex_);
  std::copy_n(&bytes_.at(offset), size, data);
}

Scene::Scene(const Index3& shape, const Point& spacing) {
  problem.earth.grid = {shape[y_axis] == 1 ? 2 : 3, shape, spacing};
  problem.earth.vp.uniform = speed;
  problem.wavelet = ricker(frequency, delay);
}

void Scene::add_shot(const Point& source, const std::vector<Point>& receivers, double duration) {
  const TimeAxis time{0, interval, static_cast<std::size_t>(duration / interval) + 1};
  survey.gathers.push_back({{source, receivers}, time, {}});
}

Property Scene::field(const std::function<double(const Point&)>& value) const {
  const Grid& grid = problem.earth.grid;
  const auto [hx, hy, hz] = grid.spacing;
  Property property;
  for (int x = 0; x < grid.shape[x_axis]; ++x) {
    for (int y = 0; y < grid.shape[y_axis]; ++y) {
      for (int z = 0; z < grid.shape[z_axis]; ++z) {
        property.values.push_back(static_cast<float>(value({x * hx, y * hy, z * hz})));
      }
    }
  }
  return property;
}

void Scene::make_anisotropic(Physics physics, float epsilon, float delta) {
  problem.earth.physics = physics;
  problem.earth.epsilon.uniform = epsilon;
  problem.earth.delta.uniform = delta;
  problem.earth.theta.uniform = physics == Physics::tti ? 30 : 0;
  problem.earth.phi.uniform = problem.earth.grid.dimensions == 3 ? 110 : 0;
}

Samples Scene::model() {
  Timetable timetable;
  model_survey(problem, plan(), survey, survey, timetable);
  Samples all;
  for (const Gather& gather : survey.gathers)
    all.insert(all.end(), gather.samples.begin(), gather.samples.end());
  return all;
}

Image Scene::migrate(const ImageOptions& options) {
  Timetable timetable;
  return migrate_survey(problem, options, plan_migration(problem, options, survey, disk), survey,
                        disk, timetable);
}

Samples Scene::green(double distance) const {
  Samples trace;
  for (std::size_t sample = 0; sample < survey.time(0).samples; ++sample) {
    const double time = static_cast<double>(sample) * interval;
    trace.push_back(
        static_cast<float>(problem.earth.grid.dimensions == 2
                               ? line_source(time, distance / speed)
                               : wavelet_at(time - distance / speed) / (4 * pi * distance)));
  }
  return trace;
}

Samples Scene::direct_wave(const Point& source) const {
  Samples all;
  for (const Point& receiver : survey.geometry(0).receivers) {
    const Samples trace = green(distance(source, receiver));
    all.insert(all.end(), trace.begin(), trace.end());
  }
  return all;
}

double distance(const Point& one, const Point& other) {
  return std::hypot(one[0] - other[0], one[1] - other[1], one[2] - other[2]);
}

double norm(const Samples& values) {
  return std::sqrt(std::accumulate(values.begin(), values.end(), 0.0,
                                   [](double sum, double value) { return sum + value * value; }));
}

double misfit(const Samples& result, const Samples& reference) {
  if (result.size() != reference.size()) throw std::logic_error("the sizes differ");
  Samples difference(result.size());
  std::transform(result.begin(), result.end(), reference.begin(), difference.begin(),
                 std::minus<>());
  return norm(difference) / norm(reference);
}

double patchwork(const Point& point, double side, int seed) {
  std::uint64_t state = seed;
  for (const double coordinate : point) {
    state = (state + static_cast<std::uint64_t>(coordinate / side) + 1) * 0x9e3779b97f4a7c15;
    state ^= state >> 29;
  }
  return static_cast<double>(state % 1000) / 1000;
}

}  // namespace lilliput::rtm
