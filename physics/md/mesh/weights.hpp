#pragma once

#include <vector>

namespace lilliput::md {

/// For each wave along an axis of `size` points, the factor on the influence function that makes
/// B-splines of this order the least-squares fit to that wave.
std::vector<double> spline_weights(int size, int order);

}  // namespace lilliput::md
