#include "physics/md/device/cell.hpp"

#include <algorithm>
#include <cmath>

namespace lilliput::md {
namespace {

Lattice<double> least_skewed(Lattice<double> edges) {
  const double b_in_c = std::round(edges.cy / edges.by);
  edges.cx -= b_in_c * edges.bx;
  edges.cy -= b_in_c * edges.by;
  edges.cx -= std::round(edges.cx / edges.ax) * edges.ax;
  edges.bx -= std::round(edges.bx / edges.ax) * edges.ax;
  return edges;
}

}  // namespace

Cell make_cell(const Lattice<double>& edges) {
  // The partial sums of a separation and a lattice shift stay within six bricks.
  const double range = 8 * std::max({edges.ax, edges.by, edges.cz});
  Cell cell{};
  cell.edges = edges;
  cell.reduced = least_skewed(edges);
  cell.ticks_per_angstrom = std::ldexp(1.0, std::ilogb(0x1p31 / range));
  cell.stretch = {1, 1, 1};
  cell.scale({1, 1, 1});
  return cell;
}

Lattice<double> lattice_of(const Box& box) {
  const auto [a, b, c] = edges_of(box);
  return {a[0], b[0], b[1], c[0], c[1], c[2]};
}

Box box_of(const Lattice<double>& edges) {
  return box_of(Edges{{{edges.ax, 0, 0}, {edges.bx, edges.by, 0}, {edges.cx, edges.cy, edges.cz}}});
}

}  // namespace lilliput::md
