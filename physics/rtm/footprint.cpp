#include "physics/rtm/footprint.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

namespace lilliput::rtm {
namespace {

/// The modified Bessel function I0(2 sqrt(t)), from its series.
double bessel_of_root(double t) {
  double sum = 1;
  double term = 1;
  for (int k = 1; term > 1e-9 * sum; ++k) {
    term *= t / (k * k);
    sum += term;
  }
  return sum;
}

/// The window's transform is beta / radius wide: as wide as the waves' own band leaves room for.
double kaiser_beta(const Plan& plan, double spacing) {
  const double top_kh = 2 * pi * plan.top_frequency * spacing / plan.slowest;
  return std::clamp(footprint_radius * (pi - top_kh), 4.0, 8.0);
}

void place(Footprint& footprint, int axis, double position, double beta) {
  constexpr double on_node = 1e-7;
  const double node = std::floor(position + on_node);
  const double fraction = position - node;
  footprint.first[axis] = static_cast<int>(node) - footprint_radius + 1;
  if (fraction < on_node) {
    footprint.weights[axis][footprint_radius - 1] = 1;
    return;
  }
  const double quarter_square = beta * beta / 4;
  double sine = std::sin(pi * (fraction + footprint_radius - 1)) / bessel_of_root(quarter_square);
  for (int k = 0; k < footprint_width; ++k, sine = -sine) {
    const double distance = fraction + footprint_radius - 1 - k;
    const double inside = 1 - std::pow(distance / footprint_radius, 2);
    footprint.weights[axis][k] =
        static_cast<float>(sine / (pi * distance) * bessel_of_root(quarter_square * inside));
  }
}

/// Pressure is odd about a free surface, so weights above it come back below with a minus sign.
void fold_at_surface(Footprint& footprint) {
  if (footprint.first[z_axis] > 0) return;
  std::array<float, footprint_width> folded{};
  for (int k = 0; k < footprint_width; ++k) {
    const int z = footprint.first[z_axis] + k;
    const float weight = footprint.weights[z_axis][k];
    if (z != 0) folded[std::abs(z)] += z > 0 ? weight : -weight;
  }
  footprint.first[z_axis] = 0;
  std::copy(folded.begin(), folded.end(), footprint.weights[z_axis]);
}

/// Fills in the slices. Gives those that have weight, each after the first z of its run, by depth.
std::vector<std::pair<int, int>> cut_slices(const std::vector<Footprint>& points, int nz,
                                            std::vector<Runs::Slice>& slices) {
  std::vector<std::pair<int, int>> touched;
  for (int point = 0; point < static_cast<int>(points.size()); ++point) {
    for (int k = 0; k < footprint_width; ++k) {
      const int z = points[point].first[z_axis] + k;
      const float weight = points[point].weights[z_axis][k];
      if (weight == 0 || z < 0 || z >= nz) continue;
      const std::pair entry{round_down(z, footprint_width), 2 * point + z / footprint_width % 2};
      slices[entry.second].weights[z % footprint_width] = weight;
      if (touched.empty() || touched.back() != entry) touched.push_back(entry);
    }
  }
  std::sort(touched.begin(), touched.end());
  return touched;
}

/// Calls visit(row, weight) for each row of the grid in which the footprint has weight.
template <class Visit>
void for_each_row(const Footprint& footprint, int nx, int ny, const Visit& visit) {
  for (int i = 0; i < footprint_width; ++i) {
    for (int j = 0; j < footprint_width; ++j) {
      const float weight = footprint.weights[x_axis][i] * footprint.weights[y_axis][j];
      const int x = footprint.first[x_axis] + i;
      const int y = footprint.first[y_axis] + j;
      if (weight != 0 && x >= 0 && x < nx && y >= 0 && y < ny) visit(Index{x} * ny + y, weight);
    }
  }
}

}  // namespace

std::vector<Footprint> footprints(const Domain& domain, const Plan& plan,
                                  const std::vector<Point>& points) {
  std::vector<Footprint> result(points.size(), Footprint{});
  for (std::size_t point = 0; point < points.size(); ++point) {
    for (int axis = 0; axis < 3; ++axis) {
      place(result[point], axis, domain.position(points[point], axis),
            kaiser_beta(plan, domain.grid.spacing[axis]));
    }
    if (domain.free_surface) fold_at_surface(result[point]);
    for (int axis = 0; axis < 3; ++axis) result[point].first[axis] -= domain.part.low[axis];
  }
  return result;
}

// A counting sort by row, which keeps the order by depth and point within each row.
Runs::Runs(const Domain& domain, const std::vector<Footprint>& points) : slices(2 * points.size()) {
  const int nx = domain.layout.shape[x_axis];
  const int ny = domain.layout.shape[y_axis];
  const Index rows = Index{nx} * ny;
  const auto touched = cut_slices(points, domain.layout.shape[z_axis], slices);
  std::vector<Index> next(rows + 1);
  for (const auto& entry : touched) {
    for_each_row(points[entry.second / 2], nx, ny, [&](Index row, float) { ++next[row + 1]; });
  }
  std::partial_sum(next.begin(), next.end(), next.begin());

  terms.resize(next.back());
  std::vector<int> depths(terms.size());
  for (const auto& entry : touched) {
    for_each_row(points[entry.second / 2], nx, ny, [&](Index row, float weight) {
      depths[next[row]] = entry.first;
      Term& term = terms[next[row]++];
      term.slice = entry.second;
      term.lateral_weight = weight;
    });
  }

  Index term = 0;
  for (Index row = 0; row < rows; ++row) {
    for (const Index first = term; term < next[row]; ++term) {
      terms[term].is_last = term + 1 == next[row] || depths[term + 1] != depths[term];
      if (term > first && depths[term] == depths[term - 1]) continue;
      starts.push_back(
          {static_cast<int>(row / ny), static_cast<int>(row % ny), depths[term], term});
    }
  }
}

}  // namespace lilliput::rtm
