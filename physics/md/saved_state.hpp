#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "physics/md/device/cell.hpp"

namespace lilliput::md {

/// An engine's state, as named arrays of plain numbers. docs/md-formats.md lists them.
struct SavedState {
  std::map<std::string, std::vector<double>> arrays;

  void put(const std::string& name, const std::vector<Point>& points);
  void put(const std::string& name, const Lattice<double>& edges);
  /// As several arrays whose names start with `prefix`.
  void put(const std::string& prefix, const Cell& cell);

  bool has(const std::string& name, std::size_t size) const;

  // These throw InputError if an array is missing, of another size, or not finite.
  const std::vector<double>& numbers(const std::string& name, std::size_t size) const;
  std::vector<Point> points(const std::string& name, std::size_t count) const;
  Lattice<double> lattice(const std::string& name) const;
  /// Works out from the edges whatever else is missing.
  Cell cell(const std::string& prefix) const;

  double number_or(const std::string& name, double otherwise) const {
    return has(name, 1) ? numbers(name, 1)[0] : otherwise;
  }
};

}  // namespace lilliput::md
