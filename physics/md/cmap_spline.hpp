#pragma once

#include <vector>

#include "physics/md/system.hpp"

namespace lilliput::md {

/// The periodic bicubic spline through a correction map (MacKerell, Feig and Brooks, 2004). In the
/// cell that starts at grid point (i, j), with t and u running from 0 to 1 along phi and psi,
/// E = sum over a, b of coefficients[(i * resolution + j) * 16 + 4 a + b] t^a u^b.
std::vector<double> cmap_coefficients(const CmapGrid& grid);

}  // namespace lilliput::md
