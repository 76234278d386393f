#include "core/random.hpp"

#include <catch2/catch.hpp>

#include "core/array.hpp"

namespace lilliput {
namespace {

std::vector<float> draw_normals(RandomStream stream, Index count) {
  const Exec exec;
  const auto values = allocate<float>("normals", 4 * count);
  for_each(
      exec, "test::normals", count, KOKKOS_LAMBDA(Index item) {
        const auto four = stream.normal<float>(7, item);
        for (int i = 0; i < 4; ++i) values[4 * item + i] = four[i];
      });
  return download(exec, values);
}

TEST_CASE("The generator gives Philox's published answer for the digits of pi", "[random]") {
  const auto words =
      RandomStream{0x299f31d0a4093822, 0x03707344}.bits(0x85a308d3243f6a88, 0x13198a2e);
  CHECK(std::vector(words.value, words.value + 4) ==
        std::vector<std::uint32_t>{0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1});
}

TEST_CASE("Normal numbers have a Gaussian's moments, and streams are unrelated", "[random]") {
  const std::vector<float> x = draw_normals({1, 0}, 10'000);
  const std::vector<float> y = draw_normals({1, 1}, 10'000);
  const auto mean = [&](auto term) {
    double total = 0;
    for (std::size_t i = 0; i < x.size(); ++i) total += term(i);
    return total / static_cast<double>(x.size());
  };
  // Margins are four standard errors.
  CHECK(mean([&](auto i) { return x[i]; }) == Approx(0).margin(0.02));
  CHECK(mean([&](auto i) { return x[i] * x[i]; }) == Approx(1).margin(0.028));
  CHECK(mean([&](auto i) { return std::pow(x[i], 4); }) == Approx(3).margin(0.2));
  CHECK(mean([&](auto i) { return x[i] * x[i ^ 1]; }) == Approx(0).margin(0.028));
  CHECK(mean([&](auto i) { return x[i] * y[i]; }) == Approx(0).margin(0.02));
}

}  // namespace
}  // namespace lilliput
