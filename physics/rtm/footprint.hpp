// A point between grid nodes, as weights on the nodes around it.
#pragma once

#include <cstdint>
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
  /// A footprint's weights along z in one of the two runs that they may span. Point n has the
  /// slices 2 n and 2 n + 1.
  struct alignas(footprint_width * sizeof(float)) Slice {
    float weights[footprint_width];
  };
  struct Term {
    std::uint32_t slice : 31;
    std::uint32_t is_last : 1;  ///< of its run
    float lateral_weight;
  };

  Runs(const Domain& domain, const std::vector<Footprint>& points);

  std::vector<Start> starts;
  std::vector<Term> terms;
  std::vector<Slice> slices;
};

}  // namespace lilliput::rtm
