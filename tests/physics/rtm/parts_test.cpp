// The pieces that have an exact answer of their own.
#include <algorithm>
#include <catch2/catch.hpp>
#include <cmath>
#include <random>

#include "physics/rtm/benchmark.hpp"
#include "physics/rtm/codes.hpp"
#include "physics/rtm/resample.hpp"
#include "physics/rtm/stack.hpp"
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

TEST_CASE("A stack does not depend on the order of its later terms", "[rtm][stack]") {
  const Grid grid{2, {3, 1, 5}, {1, 1, 1}};
  const Box all{{0, 0, 0}, {3, 1, 5}};
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the test must repeat.
  std::vector<Samples> terms(20, Samples(grid.cells()));
  for (Samples& term : terms) {
    for (float& value : term)
      value =
          std::ldexp(static_cast<float>(random() % 2001) - 1000, static_cast<int>(random() % 20));
  }
  const auto total = [&] {
    Stack stack(grid);
    for (const Samples& term : terms) stack.add(all, term.data(), 0.3);
    return stack.total();
  };
  const Samples in_order = total();
  std::reverse(terms.begin(), terms.end());
  CHECK(total() == in_order);
}

TEST_CASE("Stacks of any grouping add up to the same digits", "[rtm][stack]") {
  const Grid grid{2, {1, 1, 3}, {1, 1, 1}};
  const Samples term{1, -0.3F, 1e-9F};
  std::vector<double> gains{-7e-13, 0.01, 3e9, 5e9};
  std::vector<std::int64_t> expected;
  do {
    std::array<Stack, 2> halves{Stack(grid), Stack(grid)};
    for (int n = 0; n < 4; ++n) halves[n / 2].add({{0, 0, 0}, {1, 1, 3}}, term.data(), gains[n]);
    halves[0].add(halves[1].place(), halves[1].digits());
    const std::vector<std::int64_t> digits(halves[0].digits(), halves[0].digits() + 6);
    if (expected.empty()) expected = digits;
    REQUIRE(digits == expected);
    REQUIRE(halves[0].total()[1] == Approx(-2.4e9));
  } while (std::next_permutation(gains.begin(), gains.end()));
}

TEST_CASE("A stack makes room for a term that dwarfs the first", "[rtm][stack]") {
  Stack stack({2, {1, 1, 2}, {1, 1, 1}});
  const Samples term{1, -0.5F};
  for (const double gain : {0.0, 1e-20, 3.0, 4e9})
    stack.add({{0, 0, 0}, {1, 1, 2}}, term.data(), gain);
  CHECK(misfit(stack.total(), {4e9F, -2e9F}) < 1e-7);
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
