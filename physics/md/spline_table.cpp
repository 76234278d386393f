#include "physics/md/spline_table.hpp"

#include <cmath>
#include <limits>

namespace lilliput::md {
namespace {

using Cubic = std::array<float, 4>;

struct Sample {
  float offset;  ///< from the start of the interval
  double exact;
};
constexpr int sample_count = 96;
using Samples = std::array<Sample, sample_count>;

Samples sample(const std::function<double(double)>& f, float start, float width) {
  Samples samples{};
  for (int i = 0; i < sample_count; ++i) {
    const auto r2 = static_cast<float>(start + width * (i + 0.5) / sample_count);
    samples[i] = {r2 - start, f(r2)};
  }
  return samples;
}

/// The least-squares cubic. Its coefficients are rounded from the lowest power up, and each is
/// solved for with the earlier ones as rounded, so that it makes up for them.
Cubic fit(const Samples& samples, double width) {
  std::array<std::array<double, 5>, 4> normal{};  // in x = offset / width, right side last
  for (const Sample& each : samples) {
    const double x = each.offset / width;
    const std::array<double, 5> terms{1, x, x * x, x * x * x, each.exact};
    for (int row = 0; row < 4; ++row) {
      for (int column = 0; column < 5; ++column) normal[row][column] += terms[row] * terms[column];
    }
  }
  for (int pivot = 3; pivot > 0; --pivot) {
    for (int row = 0; row < pivot; ++row) {
      const double factor = normal[row][pivot] / normal[pivot][pivot];
      for (int column = 0; column < 5; ++column)
        normal[row][column] -= factor * normal[pivot][column];
    }
  }
  Cubic cubic{};
  double scale = 1;
  for (int power = 0; power < 4; ++power) {
    cubic[power] = static_cast<float>(normal[power][4] / normal[power][power] / scale);
    for (auto& row : normal) row[4] -= row[power] * cubic[power] * scale;
    scale *= width;
  }
  return cubic;
}

double squared_error(const Cubic& c, const Samples& samples) {
  double sum = 0;
  for (const auto& [d, exact] : samples) {
    const double error = std::fma(std::fma(std::fma(c[3], d, c[2]), d, c[1]), d, c[0]) - exact;
    sum += error * error;
  }
  return sum;
}

/// Moves each coefficient by one float at a time, while that lowers the error in single precision.
Cubic tuned(Cubic cubic, const Samples& samples) {
  constexpr float infinity = std::numeric_limits<float>::infinity();
  constexpr int most_moves = 8;
  double least = squared_error(cubic, samples);
  for (int power = 0; power < 4; ++power) {
    for (const float direction : {infinity, -infinity}) {
      for (int move = 0; move < most_moves; ++move) {
        Cubic trial = cubic;
        trial[power] = std::nextafter(trial[power], direction);
        const double error = squared_error(trial, samples);
        if (!(error < least)) break;
        least = error;
        cubic = trial;
      }
    }
  }
  return cubic;
}

}  // namespace

std::vector<Cubic> fit_spline_table(const std::function<double(double)>& f, float r2_min,
                                    float r2_max) {
  constexpr int per_octave = 1 << (std::numeric_limits<float>::digits - 1 - spline_table_shift);
  std::vector<Cubic> table;
  for (int exponent = std::ilogb(r2_min); exponent < std::ilogb(r2_max); ++exponent) {
    const float width = std::ldexp(1.0F, exponent) / per_octave;
    for (int interval = per_octave; interval < 2 * per_octave; ++interval) {
      const Samples samples = sample(f, static_cast<float>(interval) * width, width);
      table.push_back(tuned(fit(samples, width), samples));
    }
  }
  return table;
}

}  // namespace lilliput::md
