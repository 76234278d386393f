// Every operation of the pack against the same operation on its lanes, one at a time.
#include <array>
#include <catch2/catch.hpp>
#include <cmath>
#include <limits>
#include <numeric>
#include <random>

#include "platforms/denormals.hpp"
#include "platforms/pack_lanes.hpp"

namespace lilliput {
namespace {

constexpr int trials = 50;

template <class T>
Pack<T> draw(std::mt19937& random, int low, int high) {
  std::uniform_real_distribution<double> uniform(low, high);
  return Pack<T>::generate([&](int /*lane*/) { return static_cast<T>(uniform(random)); });
}

template <class T, class Expected>
void check_lanes(Pack<T> pack, Expected expected) {
  for (int lane = 0; lane < lanes; ++lane) CHECK(pack[lane] == static_cast<T>(expected(lane)));
}

template <class Expected>
void check_lanes(Mask mask, Expected expected) {
  std::uint32_t bits = 0;
  for (int lane = 0; lane < lanes; ++lane) bits |= (expected(lane) ? 1U : 0U) << lane;
  CHECK(mask.bits() == bits);
}

struct Reversed {
  static constexpr int source(int lane) { return 2 * lanes - 1 - 2 * lane; }
};

TEMPLATE_TEST_CASE("A pack computes as its lanes do", "[pack]", float, double, std::int32_t) {
  std::mt19937 random(1);
  for (int trial = 0; trial < trials; ++trial) {
    const auto a = draw<TestType>(random, -4, 4);
    const auto b = draw<TestType>(random, 1, 4);
    check_lanes(a + b, [&](int i) { return a[i] + b[i]; });
    check_lanes(a - b, [&](int i) { return a[i] - b[i]; });
    check_lanes(a * b, [&](int i) { return a[i] * b[i]; });
    check_lanes(-a / b, [&](int i) { return -a[i] / b[i]; });
    check_lanes(3 * a, [&](int i) { return 3 * a[i]; });
    check_lanes(min(a, b), [&](int i) { return std::min(a[i], b[i]); });
    check_lanes(max(a, b), [&](int i) { return std::max(a[i], b[i]); });
    check_lanes(select(a < b, a, -b), [&](int i) { return a[i] < b[i] ? a[i] : -b[i]; });
    check_lanes(Ints(a), [&](int i) { return a[i]; });
    check_lanes(Doubles(a), [&](int i) { return a[i]; });

    const auto c = max(a, b);
    check_lanes(a == c, [&](int i) { return a[i] == c[i]; });
    check_lanes(a != c, [&](int i) { return a[i] != c[i]; });
    check_lanes(c <= b, [&](int i) { return c[i] <= b[i]; });
    check_lanes((a > 0) & (b >= 2), [&](int i) { return a[i] > 0 && b[i] >= 2; });
    check_lanes((a > 0) | !(b < 2), [&](int i) { return a[i] > 0 || b[i] >= 2; });
  }
}

TEMPLATE_TEST_CASE("A pack's functions agree with the C library's", "[pack]", float, double) {
  std::mt19937 random(2);
  for (int trial = 0; trial < trials; ++trial) {
    const auto x = draw<TestType>(random, -100, 100);
    const auto y = draw<TestType>(random, 1, 1000) * static_cast<TestType>(std::exp2(trial - 25));
    check_lanes(abs(x), [&](int i) { return std::abs(x[i]); });
    check_lanes(floor(x), [&](int i) { return std::floor(x[i]); });
    check_lanes(rint(x), [&](int i) { return std::rint(x[i]); });
    check_lanes(sqrt(y), [&](int i) { return std::sqrt(y[i]); });
    check_lanes(fma(x, y, x), [&](int i) { return std::fma(x[i], y[i], x[i]); });
    for (int i = 0; i < lanes; ++i) {
      CHECK_THAT(rsqrt(y)[i], Catch::WithinRel(1 / std::sqrt(double{y[i]}), 2.5e-7));
      CHECK_THAT(reciprocal(y)[i], Catch::WithinRel(1 / double{y[i]}, 2.5e-7));
    }
  }
  check_lanes(rint(Pack<TestType>(2.5)), [](int /*lane*/) { return 2; });
}

TEMPLATE_TEST_CASE("Values move between lanes in address order", "[pack]", float, double,
                   std::int32_t) {
  using P = Pack<TestType>;
  std::array<TestType, 3 * lanes + 8> values{};
  std::iota(values.begin(), values.end(), 0);
  const P low = P::load(&values[1]);
  const P high = P::load(&values[1 + lanes]);
  const Ints backwards = Ints::generate([](int i) { return lanes - 1 - i; });

  check_lanes(low, [](int i) { return 1 + i; });
  check_lanes(window<1>(low, high), [](int i) { return 2 + i; });
  check_lanes(window<lanes>(low, high), [](int i) { return 1 + lanes + i; });
  check_lanes(exchange<lanes / 2>(low), [](int i) { return 1 + (i ^ lanes / 2); });
  check_lanes(shuffle<Reversed>(low, high), [](int i) { return 2 * lanes - 2 * i; });
  check_lanes(permute(low, backwards), [](int i) { return lanes - i; });
  check_lanes(gather(values.data(), backwards * 3), [](int i) { return 3 * (lanes - 1 - i); });
  CHECK(2 * sum(low) == lanes * (lanes + 1));
  CHECK(largest(-low) == -1);

  high.store(&values[1]);
  CHECK(values[0] == 0);
  CHECK(values[lanes] == 2 * lanes);
  CHECK(values[lanes + 1] == lanes + 1);
}

TEST_CASE("Masks convert to and from bits", "[pack]") {
  std::mt19937 random(3);
  for (int trial = 0; trial < trials; ++trial) {
    const std::uint32_t bits = random();
    const Mask mask = Mask::from_bits(bits);
    check_lanes(mask, [&](int i) { return (bits >> i & 1) != 0; });
    check_lanes(select(mask, Ints(1), Ints(0)), [&](int i) { return bits >> i & 1; });
  }
  CHECK(all(Mask::from_bits(~0U)));
  CHECK_FALSE(all(Mask::from_bits(~1U)));
  CHECK(any(Mask::from_bits(1)));
  CHECK_FALSE(any(Mask::from_bits(1U << lanes)));
}

TEST_CASE("A masked lane loses even a NaN", "[pack]") {
  const Floats nan = std::numeric_limits<float>::quiet_NaN();
  CHECK_FALSE(any((nan < 1.0F) | (nan >= 1.0F)));
  check_lanes(select(nan < 1.0F, nan, 0.0F), [](int /*lane*/) { return 0; });
}

TEST_CASE("Integer packs shift and mask", "[pack]") {
  const Ints x = Ints::generate([](int i) { return 1000 - 333 * i; });
  check_lanes(x >> 3, [&](int i) { return x[i] >> 3; });
  check_lanes((x & 0xff) << 4 | 1, [&](int i) { return (x[i] & 0xff) << 4 | 1; });
  check_lanes(x ^ 5, [&](int i) { return x[i] ^ 5; });
}

TEST_CASE("Denormals are back when their guard ends", "[pack]") {
  const volatile float smallest_normal = std::numeric_limits<float>::min();
  {
    const FlushDenormals guard;
    const volatile float flushed = smallest_normal / 4;
    CHECK((bit_cast<std::int32_t>(float{flushed}) == 0) == FlushDenormals::has_effect);
  }
  CHECK(smallest_normal / 4 > 0);
}

}  // namespace
}  // namespace lilliput
