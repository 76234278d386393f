#include "core/decomposition.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

namespace lilliput {
namespace {

/// The work of the planes before each one, and of all.
std::vector<double> work_before(const Decomposition::Axis& axis) {
  std::vector<double> sums(axis.cells + 1, 1);
  sums[0] = 0;
  std::copy(axis.work.begin(), axis.work.end(), sums.begin() + 1);
  std::partial_sum(sums.begin(), sums.end(), sums.begin());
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

double largest_share(const std::vector<double>& before, const std::vector<int>& cuts) {
  double most = 0;
  for (std::size_t n = 1; n < cuts.size(); ++n)
    most = max(most, before[cuts[n]] - before[cuts[n - 1]]);
  return most / before.back();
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
      double share = 1;     // of the grid's work
      double exchange = 0;  // as a fraction of that
      for (int axis = 0; axis < 3; ++axis) {
        const auto& cuts = candidate.cuts_[axis] = cut(axes[axis], before[axis], counts[axis]);
        share *= cuts.empty() ? never : largest_share(before[axis], cuts);
        exchange += axes[axis].cost * min(counts[axis] - 1, 2) * counts[axis] / axes[axis].cells;
      }
      const double cost = share * (1 + exchange);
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
