#include "physics/md/mesh/weights.hpp"

#include <cmath>

#include "platforms/math.hpp"

namespace lilliput::md {

// With U the spline's Fourier transform, the fit's coefficient is U(k) over the sum of U^2 at all
// aliases of k. Spreading and gathering each take it once.
std::vector<double> spline_weights(int size, int order) {
  std::vector<double> weights(size, 1.0);
  for (int index = 1; index < size; ++index) {
    const double x = pi * min(index, size - index) / size;
    const auto transform = [&](int alias) {
      return std::pow(std::sin(x) / (x + pi * alias), order);
    };
    double power = 0;
    for (int alias = -50; alias <= 50; ++alias) power += transform(alias) * transform(alias);
    weights[index] = std::pow(transform(0) / power, 2);
  }
  return weights;
}

}  // namespace lilliput::md
