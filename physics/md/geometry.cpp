#include "physics/md/geometry.hpp"

#include <algorithm>
#include <cmath>

#include "platforms/math.hpp"

namespace lilliput::md {
namespace {

constexpr double degree = pi / 180;

double cosine(double degrees) { return degrees == 90 ? 0 : std::cos(degrees * degree); }
double dot(const Point& a, const Point& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
double length(const Point& a) { return std::sqrt(dot(a, a)); }

double angle(const Point& a, const Point& b) {
  return dot(a, b) == 0 ? 90 : std::acos(dot(a, b) / (length(a) * length(b))) / degree;
}

double area(const Point& a, const Point& b) {
  return std::sqrt(dot(a, a) * dot(b, b) - dot(a, b) * dot(a, b));
}

}  // namespace

Edges edges_of(const Box& box) {
  const auto [a, b, c] = box.lengths;
  const double cos_gamma = cosine(box.angles[2]);
  const double sin_gamma = std::sqrt(1 - cos_gamma * cos_gamma);
  const double cx = cosine(box.angles[1]);
  const double cy = (cosine(box.angles[0]) - cx * cos_gamma) / sin_gamma;
  return {{{a, 0, 0},
           {b * cos_gamma, b * sin_gamma, 0},
           {c * cx, c * cy, c * std::sqrt(1 - cx * cx - cy * cy)}}};
}

Box box_of(const Edges& edges) {
  const auto& [a, b, c] = edges;
  return {{length(a), length(b), length(c)}, {angle(b, c), angle(a, c), angle(a, b)}};
}

double volume_of(const Box& box) {
  const Edges edges = edges_of(box);
  return edges[0][0] * edges[1][1] * edges[2][2];
}

double narrowest_width(const Box& box) {
  const auto [a, b, c] = edges_of(box);
  const double volume = volume_of(box);
  return std::min({volume / area(b, c), volume / area(a, c), volume / area(a, b)});
}

}  // namespace lilliput::md
