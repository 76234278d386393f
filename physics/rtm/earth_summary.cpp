#include "physics/rtm/earth_summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <mutex>
#include <string>

#include "core/error.hpp"
#include "core/host_loop.hpp"

namespace lilliput::rtm {
namespace {

/// No earth material is slower, and none is as fast in km/s.
constexpr float slowest_speed = 20;
constexpr float fastest_speed = 1e5;

/// What a property's values may be, and what to say of one that is not.
struct Rule {
  const char* name;
  Range allowed;
  InputError (*complain)(const std::string& place, const std::string& finding, float value);
};

InputError bad_speed(const std::string& place, const std::string& finding, float value) {
  if (value <= 0) return {place, finding + ", but a speed must be positive", "correct the model"};
  if (value < slowest_speed && 1000 * value >= slowest_speed) {
    return {place, finding + ", which looks like km/s",
            "give speeds in m/s, or set model.vp_unit = \"km/s\""};
  }
  return {place, finding + (value < slowest_speed ? ", slower" : ", faster") + " than any rock",
          "give speeds in m/s, and check a raw file's byte order and type"};
}

InputError bad_thomsen(const std::string& place, const std::string& finding, float /*value*/) {
  return {place, finding + ", outside -0.45 to 2",
          "give Thomsen's parameters as fractions, not as percentages"};
}

InputError bad_angle(const std::string& place, const std::string& finding, float /*value*/) {
  return {place, finding + ", more than two turns", "give angles in degrees"};
}

[[noreturn]] void refuse(const Property& property, const Grid& grid, int first_x, const Rule& rule,
                         std::size_t cell) {
  const float value = property[cell];
  std::string finding = fmt::format("{} is {:g}", rule.name, value);
  if (!property.values.empty()) {
    const std::size_t row = cell / grid.shape[z_axis];
    const std::string y = grid.dimensions == 3 ? fmt::format("{}, ", row % grid.shape[y_axis]) : "";
    finding += fmt::format(" at node [{}, {}{}]", first_x + row / grid.shape[y_axis], y,
                           cell % grid.shape[z_axis]);
  }
  const std::string place = std::string("model.") + rule.name;
  if (std::isfinite(value)) throw rule.complain(place, finding, value);
  throw InputError(place, finding + ", which is not finite", "correct the model");
}

/// `grid` is that of a slab which starts at `first_x`.
Range checked_range(const Property& property, const Grid& grid, int first_x, const Rule& rule) {
  if (!property.values.empty() && property.values.size() != grid.cells()) {
    throw InputError(std::string("model.") + rule.name,
                     fmt::format("{} has {} values, but the model's shape needs {}", rule.name,
                                 property.values.size(), grid.cells()),
                     "give every property on the same grid");
  }
  Range whole;
  std::mutex mutex;
  const auto count = static_cast<Index>(std::max<std::size_t>(property.values.size(), 1));
  for_each_run_on_host("rtm::earth::check", count, [&](Index first, Index last) {
    Range part;
    for (Index cell = first; cell < last; ++cell) {
      const float value = property[cell];
      if (value >= part.low && value <= part.high) continue;
      if (!(value >= rule.allowed.low && value <= rule.allowed.high))
        refuse(property, grid, first_x, rule, cell);
      part.cover({value, value});
    }
    const std::lock_guard lock(mutex);
    whole.cover(part);
  });
  return whole;
}

/// Adds the speeds in one row along z. Across the axis, waves run at vp sqrt(1 + 2 epsilon), and in
/// no direction are they slower than vp sqrt(1 + 2 delta) or than vp.
void add_row(const EarthModel& earth, std::size_t first_cell, EarthSummary& summary) {
  std::vector<float>& fastest = summary.fastest_by_depth;
  if (earth.physics == Physics::isotropic) {
    for (std::size_t z = 0; z < fastest.size(); ++z) {
      fastest[z] = std::max(fastest[z], earth.vp[first_cell + z]);
    }
    return;
  }
  for (std::size_t z = 0; z < fastest.size(); ++z) {
    const float vp = earth.vp[first_cell + z];
    const float epsilon = earth.epsilon[first_cell + z];
    const float delta = earth.delta[first_cell + z];
    fastest[z] = std::max(fastest[z], vp * std::sqrt(1 + 2 * std::max(epsilon, 0.0F)));
    const float least = std::min({epsilon, delta, 0.0F});
    if (least < 0) summary.slowest = std::min(summary.slowest, vp * std::sqrt(1 + 2 * least));
    summary.clamped_cells += delta > epsilon ? 1 : 0;
  }
}

void find_speeds(const EarthModel& earth, EarthSummary& whole) {
  const int nz = earth.grid.shape[z_axis];
  const bool uniform =
      earth.vp.values.empty() && earth.epsilon.values.empty() && earth.delta.values.empty();
  const std::size_t rows = earth.grid.cells() / nz;
  whole.slowest = std::min(whole.slowest, whole.vp.low);
  whole.fastest_by_depth.resize(nz);
  std::mutex mutex;
  for_each_run_on_host(
      "rtm::earth::speeds", uniform ? 1 : static_cast<Index>(rows), [&](Index first, Index last) {
        EarthSummary part;
        part.fastest_by_depth.assign(nz, 0);
        for (Index row = first; row < last; ++row) add_row(earth, row * nz, part);
        const std::lock_guard lock(mutex);
        whole.slowest = std::min(whole.slowest, part.slowest);
        whole.clamped_cells += part.clamped_cells * (uniform ? rows : 1);
        for (int z = 0; z < nz; ++z) {
          whole.fastest_by_depth[z] = std::max(whole.fastest_by_depth[z], part.fastest_by_depth[z]);
        }
      });
}

}  // namespace

EarthSummary summarise(const EarthModel& earth) {
  constexpr Range thomsen{-0.45F, 2};
  constexpr Range angles{-720, 720};
  EarthSummary summary;
  if (earth.physics != Physics::isotropic) summary.epsilon = summary.delta = Range{};
  for_each_slab(earth, [&](const EarthModel& slab, int first_x) {
    const auto range_of = [&](const Property& property, const Rule& rule) {
      return checked_range(property, slab.grid, first_x, rule);
    };
    summary.vp.cover(range_of(slab.vp, {"vp", {slowest_speed, fastest_speed}, bad_speed}));
    if (earth.physics != Physics::isotropic) {
      summary.epsilon.cover(range_of(slab.epsilon, {"epsilon", thomsen, bad_thomsen}));
      summary.delta.cover(range_of(slab.delta, {"delta", thomsen, bad_thomsen}));
    }
    if (earth.physics == Physics::tti) {
      range_of(slab.theta, {"theta", angles, bad_angle});
      range_of(slab.phi, {"phi", angles, bad_angle});
    }
    find_speeds(slab, summary);
  });
  return summary;
}

}  // namespace lilliput::rtm
