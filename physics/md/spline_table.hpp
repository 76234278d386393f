// A cubic spline in r^2, indexed by the bits of the float itself. Its exponent and leading mantissa
// bits pick the interval, so each octave has as many intervals as any other, and they are finest at
// short range, where pair functions are steepest.
#pragma once

#include <array>
#include <functional>
#include <vector>

namespace lilliput::md {

/// The low bits of a float that lie within one interval; the other 6 of its mantissa pick it.
inline constexpr int spline_table_shift = 17;

/// Covers r2_min <= r2 < r2_max, both powers of two. For such an r2 take
///   c = table[(bits(r2) - bits(r2_min)) >> spline_table_shift],
///   d = r2 - (r2 with its low `spline_table_shift` bits cleared), which is exact;
/// then f(r2) = c[0] + d (c[1] + d (c[2] + d c[3])). The last bits of c are tuned for that sum as
/// fused multiply-adds in single precision compute it.
std::vector<std::array<float, 4>> fit_spline_table(const std::function<double(double)>& f,
                                                   float r2_min, float r2_max);

}  // namespace lilliput::md
