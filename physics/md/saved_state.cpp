#include "physics/md/saved_state.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"

namespace lilliput::md {
namespace {

void require(bool is_sound, const std::string& name) {
  if (is_sound) return;
  throw InputError{"checkpoint", fmt::format("its array {} is missing or damaged", name),
                   "start a new run from the restart"};
}

}  // namespace

void SavedState::put(const std::string& name, const std::vector<Point>& points) {
  std::vector<double>& values = arrays[name];
  values.reserve(3 * points.size());
  for (const Point& point : points) values.insert(values.end(), point.begin(), point.end());
}

void SavedState::put(const std::string& name, const Lattice<double>& edges) {
  arrays[name] = {edges.ax, edges.bx, edges.by, edges.cx, edges.cy, edges.cz};
}

void SavedState::put(const std::string& prefix, const Cell& cell) {
  put(prefix + "edges", cell.edges);
  put(prefix + "stretch", std::vector{point_of(cell.stretch)});
  put(prefix + "inverse_edges", cell.inverse);
  put(prefix + "reduced_edges", cell.reduced);
  arrays[prefix + "ticks_per_angstrom"] = {cell.ticks_per_angstrom};
}

bool SavedState::has(const std::string& name, std::size_t size) const {
  const auto found = arrays.find(name);
  return found != arrays.end() && found->second.size() == size;
}

const std::vector<double>& SavedState::numbers(const std::string& name, std::size_t size) const {
  require(has(name, size), name);
  const std::vector<double>& values = arrays.at(name);
  require(std::all_of(values.begin(), values.end(), [](double x) { return std::isfinite(x); }),
          name);
  return values;
}

std::vector<Point> SavedState::points(const std::string& name, std::size_t count) const {
  const std::vector<double>& values = numbers(name, 3 * count);
  std::vector<Point> points(count);
  for (std::size_t i = 0; i < count; ++i) std::copy_n(&values[3 * i], 3, points[i].begin());
  return points;
}

Lattice<double> SavedState::lattice(const std::string& name) const {
  const std::vector<double>& values = numbers(name, 6);
  require(values[0] > 0 && values[2] > 0 && values[5] > 0, name);
  return {values[0], values[1], values[2], values[3], values[4], values[5]};
}

Cell SavedState::cell(const std::string& prefix) const {
  Cell cell = make_cell(lattice(prefix + "edges"));
  if (has(prefix + "stretch", 3)) cell.stretch = vector_of(points(prefix + "stretch", 1)[0]);
  if (!has(prefix + "reduced_edges", 6)) return cell;
  cell.reduced = lattice(prefix + "reduced_edges");
  cell.ticks_per_angstrom = numbers(prefix + "ticks_per_angstrom", 1)[0];
  cell.scale({1, 1, 1});
  cell.inverse = lattice(prefix + "inverse_edges");
  return cell;
}

}  // namespace lilliput::md
