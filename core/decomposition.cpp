#include "core/decomposition.hpp"

#include <limits>

namespace lilliput {
namespace {

/// Cuts into parts of whole granules, as equal as may be; empty if one would be too thin.
std::vector<int> cut(const Decomposition::Axis& axis, int parts) {
  const Index granules = divide_up(axis.cells, axis.granule);
  std::vector<int> cuts = {0};
  for (int part = 1; part <= parts; ++part) {
    const int end = min(axis.cells, static_cast<int>(granules * part / parts) * axis.granule);
    if (parts > 1 && end - cuts.back() < axis.thinnest) return {};
    cuts.push_back(end);
  }
  return cuts;
}

}  // namespace

std::optional<Decomposition> Decomposition::choose(const std::array<Axis, 3>& axes, int parts) {
  std::optional<Decomposition> best;
  double least_cost = std::numeric_limits<double>::infinity();
  // Slow axes first, so that they win ties: their faces are contiguous.
  for (int x = parts; x >= 1; --x) {
    for (int y = parts / x; y >= 1; --y) {
      if (parts % (x * y) != 0) continue;
      const std::array counts = {x, y, parts / (x * y)};
      Decomposition candidate;
      double cost = 0;  // the cuts' area, as a share of the grid's cells
      for (int axis = 0; axis < 3; ++axis) {
        candidate.cuts_[axis] = cut(axes[axis], counts[axis]);
        cost += axes[axis].cost * (counts[axis] - 1) / axes[axis].cells;
        if (candidate.cuts_[axis].empty()) cost = std::numeric_limits<double>::infinity();
      }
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
