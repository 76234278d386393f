// The pieces that have an exact answer of their own.
#include <algorithm>
#include <catch2/catch.hpp>
#include <cmath>
#include <random>

#include "physics/rtm/benchmark.hpp"
#include "physics/rtm/codes.hpp"
#include "physics/rtm/resample.hpp"
#include "physics/rtm/stencil.hpp"
#include "tests/physics/rtm/scene.hpp"

namespace lilliput::rtm {

TEST_CASE("A stencil differentiates polynomials up to its order", "[rtm][stencil]") {
  const int order = GENERATE(4, 6, 8, 10, 12, 14, 16);
  const Stencil stencil(order);
  const auto polynomial = [&](int cell) { return std::pow(1 + 0.1 * cell, order); };
  double first = 0;
  double second = stencil.second[0] * polynomial(0);
  for (int k = 1; k <= stencil.radius; ++k) {
    first += stencil.first[k] * (polynomial(k) - polynomial(-k));
    second += stencil.second[k] * (polynomial(k) + polynomial(-k));
  }
  CHECK(first == Approx(0.1 * order).epsilon(1e-11));
  CHECK(second == Approx(0.01 * order * (order - 1)).epsilon(1e-11));
}

TEST_CASE("Fitted slopes are stable, and beat Taylor's of the full order on coarse grids",
          "[rtm][stencil]") {
  const Stencil stencil(GENERATE(8, 10, 12, 14, 16));
  const double points_per_wavelength = GENERATE(3.0, 3.5, 4.0, 7.0, 30.0);
  const double top = 2 * pi / points_per_wavelength;
  const auto shortfall = [&](const auto& weights, double kh) {
    double symbol = 0;
    for (int k = 1; k < static_cast<int>(weights.size()); ++k)
      symbol += 2 * weights[k] * std::sin(k * kh);
    return 1 - std::abs(symbol) / std::sqrt(stencil.squared_wavenumber(kh));
  };
  const auto fitted = stencil.slope_weights(top);
  double least = 1;
  double most_in_band = 0;
  for (int sample = 1; sample < 3141; ++sample) {
    const double kh = 1e-3 * sample;
    least = std::min(least, shortfall(fitted, kh));
    if (kh <= top) most_in_band = std::max(most_in_band, shortfall(fitted, kh));
  }
  CAPTURE(stencil.radius, points_per_wavelength);
  CHECK(least > 2e-7);
  CHECK(most_in_band < std::max(shortfall(stencil.first, top), 6e-4));
}

TEST_CASE("Resampling gives a pulse's derivative on another clock", "[rtm][resample]") {
  Resampling how;
  how.from = {-0.013, 0.004, 90};
  how.to = {0.05, 0.0013, 250};
  how.band = {90, 110};
  how.differentiate = true;
  const auto on = [](const TimeAxis& axis, bool derivative) {
    Samples trace;
    for (std::size_t i = 0; i < axis.samples; ++i) {
      const double u = (axis.start + static_cast<double>(i) * axis.interval - 0.2) / 0.02;
      trace.push_back(static_cast<float>(std::exp(-u * u) * (derivative ? -2 * u / 0.02 : 1)));
    }
    return trace;
  };
  CHECK(misfit(resample(on(how.from, false), how), on(how.to, true)) < 1e-5);
}

TEST_CASE("fp16 codes are IEEE half floats", "[rtm][precision]") {
  const Code half(Precision::fp16, 1, 0);
  const auto bits = [&](float value) {
    return static_cast<std::uint16_t>(half.with_sign(half.nearest_level(value), value));
  };
  CHECK(bits(1) == 0x3c00);
  CHECK(bits(-2) == 0xc000);
  CHECK(bits(1.0F / 3) == 0x3555);
  CHECK(bits(0.1F) == 0x2e66);
  CHECK(bits(1.9999F) == 0x4000);
  CHECK(bits(0) == 0);
}

TEST_CASE("The kernel benchmark counts 16 bytes for an isotropic point", "[rtm][benchmark]") {
  KernelBenchmark benchmark;
  benchmark.size = 48;
  benchmark.dimensions = 2;
  benchmark.seconds = 0;
  const KernelTiming rate = time_kernel(benchmark);
  CHECK(rate.items_per_second > 0);
  CHECK(rate.bytes_per_item == 16);
}

}  // namespace lilliput::rtm
