#pragma once

#include <array>

namespace lilliput::md {

/// A point or vector on the host. Lengths are in angstrom throughout the library.
using Point = std::array<double, 3>;

/// The periodic cell, as Amber's files give it. Edge a lies along x, and b in the xy plane.
struct Box {
  Point lengths{};
  Point angles{90, 90, 90};  ///< alpha, beta, gamma in degrees
};

/// The rows are the edges a, b and c: a lower triangular matrix.
using Edges = std::array<Point, 3>;

Edges edges_of(const Box& box);
Box box_of(const Edges& edges);
double volume_of(const Box& box);

/// The least distance between two opposite faces.
double narrowest_width(const Box& box);

}  // namespace lilliput::md
