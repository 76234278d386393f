// A point between grid nodes, as weights on the nodes around it.
#pragma once

#include <vector>

#include "physics/rtm/domain.hpp"

namespace lilliput::rtm {

inline constexpr int footprint_radius = 4;
inline constexpr int footprint_width = 2 * footprint_radius;

/// A product of Kaiser-windowed sincs (Hicks 2002, Geophysics 67, 156). Sources and receivers use
/// the same weights, so that swapping them changes nothing.
struct Footprint {
  int first[3];  ///< the cell of the first weight, as the layout counts
  float weights[3][footprint_width];
};

std::vector<Footprint> footprints(const Domain& domain, const Plan& plan,
                                  const std::vector<Point>& points);

/// Footprints regrouped by the cells of this rank that they touch, so that one thread owns each
/// cell and adds its points in a fixed order. A run is `footprint_width` aligned cells along z.
struct Runs {
  struct Start {
    int x, y, z;
    Index first_term;
  };
  struct Term {
    int point;
    float lateral_weight;
  };

  Runs(const Domain& domain, const std::vector<Footprint>& points);

  std::vector<Start> starts;  ///< and one more, which ends the terms of the last run
  std::vector<Term> terms;
};

}  // namespace lilliput::rtm
