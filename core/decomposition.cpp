#include "core/decomposition.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

namespace lilliput {
namespace {

/// The work before each plane, and that of all, in mean planes. Every part is then to be charged
/// for two faces, so the ends of the axis get back the one that they lack.
std::vector<double> work_before(const Decomposition::Axis& axis) {
  std::vector<double> sums(axis.cells + 1, 1);
  sums[0] = 0;
  std::copy(axis.work.begin(), axis.work.end(), sums.begin() + 1);
  std::partial_sum(sums.begin(), sums.end(), sums.begin());
  const double mean = sums.back() / axis.cells;
  for (double& sum : sums) sum /= mean;
  sums.front() += axis.cost;
  sums.back() -= axis.cost;
  return sums;
}

/// Cuts into parts of whole granules, as equal in work as may be; empty if one would be too thin.
std::vector<int> cut(const Decomposition::Axis& axis, const std::vector<double>& before,
                     int parts) {
  const int thinnest = round_up(axis.thinnest, axis.granule);
  std::vector<int> cuts = {0};
  for (int left = parts; left > 1; --left) {
    const int last = axis.cells - axis.thinnest - (left - 2) * thinnest;
    int end = cuts.back() + thinnest;
    if (end > last) return {};
    const double wanted = before[cuts.back()] + (before.back() - before[cuts.back()]) / left;
    while (end + axis.granule <= last && before[end] + before[end + axis.granule] < 2 * wanted)
      end += axis.granule;
    cuts.push_back(end);
  }
  cuts.push_back(axis.cells);
  return cuts;
}

/// Of the busiest part: the planes that it updates, and what its faces cost.
std::pair<double, double> heaviest(const Decomposition::Axis& axis,
                                   const std::vector<double>& before,
                                   const std::vector<int>& cuts) {
  std::pair<double, double> most{0, 0};
  for (std::size_t n = 1; n < cuts.size(); ++n) {
    const double faces = axis.cost * ((n > 1 ? 1 : 0) + (n + 1 < cuts.size() ? 1 : 0));
    const double all = before[cuts[n]] - before[cuts[n - 1]] + 2 * axis.cost;
    if (all > most.first + most.second) most = {all - faces, faces};
  }
  return most;
}

}  // namespace

std::optional<Decomposition> Decomposition::choose(const std::array<Axis, 3>& axes, int parts) {
  std::optional<Decomposition> best;
  constexpr double never = std::numeric_limits<double>::infinity();
  double least_cost = never;
  const std::array before{work_before(axes[0]), work_before(axes[1]), work_before(axes[2])};
  // Slow axes first, so that they win ties: their faces are contiguous.
  for (int x = parts; x >= 1; --x) {
    for (int y = parts / x; y >= 1; --y) {
      if (parts % (x * y) != 0) continue;
      const std::array counts = {x, y, parts / (x * y)};
      Decomposition candidate;
      double cells = 1;     // of the busiest part
      double exchange = 0;  // as a fraction of them
      for (int axis = 0; axis < 3; ++axis) {
        const auto& cuts = candidate.cuts_[axis] = cut(axes[axis], before[axis], counts[axis]);
        const auto [planes, faces] = heaviest(axes[axis], before[axis], cuts);
        cells *= cuts.empty() ? never : planes;
        exchange += cuts.empty() ? 0 : faces / planes;
      }
      const double cost = cells * (1 + exchange);
      if (cost < least_cost) {
        least_cost = cost;
        best = candidate;
      }
    }
  }
  return best;
}

std::array<int, 3> Decomposition::place_of(int rank) const {
  const int column = rank / parts_along(2);
  return {column / parts_along(1), column % parts_along(1), rank % parts_along(2)};
}

CellBox Decomposition::part(int rank) const {
  const std::array<int, 3> place = place_of(rank);
  CellBox box{};
  for (int axis = 0; axis < 3; ++axis) {
    box.low[axis] = cuts_[axis][place[axis]];
    box.high[axis] = cuts_[axis][place[axis] + 1];
  }
  return box;
}

std::optional<int> Decomposition::neighbour(int rank, const std::array<int, 3>& direction) const {
  const std::array<int, 3> place = place_of(rank);
  int other = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const int along = place[axis] + direction[axis];
    if (along < 0 || along >= parts_along(axis)) return std::nullopt;
    other = other * parts_along(axis) + along;
  }
  return other;
}

}  // namespace lilliput
