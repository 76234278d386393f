#include <algorithm>
#include <catch2/catch.hpp>
#include <numeric>
#include <random>

#include "core/array.hpp"
#include "core/fixed_point.hpp"

namespace lilliput {
namespace {

using Fixed = FixedPoint<40>;

std::int64_t pool(const std::vector<float>& values) {
  const Exec exec;
  const auto terms = upload(exec, "terms", values);
  const auto total = zeros<std::int64_t>(exec, "total", 1);
  for_each(
      exec, "test::pool", static_cast<Index>(values.size()),
      KOKKOS_LAMBDA(Index i) { Fixed::add(total.data(), terms[i]); });
  return download(exec, total)[0];
}

std::vector<int> triangle_numbers(int count) {
  const Exec exec = own_queue();
  const Array<int> array = zeros<int>(exec, "test::numbers", count);
  int* const numbers = array.data();
  for_each(
      exec, "test::count", count, KOKKOS_LAMBDA(Index i) { numbers[i] = static_cast<int>(i); });
  for_each_with_running_sum<int>(
      exec, "test::sum", count, KOKKOS_LAMBDA(int i, int& sum, bool is_final) {
        sum += numbers[i];
        if (is_final) numbers[i] = sum;
      });
  return download(exec, array);
}

TEST_CASE("A fixed-point sum is the same in any order, and nearly exact", "[fixed point]") {
  std::mt19937 random(5);
  std::normal_distribution<float> normal(0, 100);
  std::vector<float> terms(10'000);
  for (float& term : terms) term = normal(random);

  const std::int64_t total = pool(terms);
  CHECK(Fixed::decode(total) ==
        Approx(std::accumulate(terms.begin(), terms.end(), 0.0)).epsilon(1e-11));
  std::shuffle(terms.begin(), terms.end(), random);
  CHECK(pool(terms) == total);
}

TEST_CASE("Opposite terms cancel, even after their sum has wrapped round", "[fixed point]") {
  const auto large = static_cast<float>(0.9 * Fixed::limit);
  CHECK(pool({large, large, 1e-12F, 0.25F, -large, -large, -1e-12F}) == std::int64_t{1} << 38);
}

TEST_CASE("Workers side by side run their own kernels and sums", "[launch]") {
  const int workers = std::min(SideBySide::most_workers(), 3);
  std::vector<std::vector<int>> results(workers);
  SideBySide(workers).run(workers,
                          [&](int worker) { results[worker] = triangle_numbers(1000 + worker); });
  for (int worker = 0; worker < workers; ++worker) {
    REQUIRE(results[worker].size() == 1000U + worker);
    for (int n = 0; n < 1000 + worker; ++n) REQUIRE(results[worker][n] == n * (n + 1) / 2);
  }
}

TEST_CASE("A spare array is given out again, but only once all its copies are gone", "[launch]") {
  SpareArrays spare;
  auto first = spare.take<Array<float>>("test::spare", 800);
  const float* const place = first.data();
  auto part = Array<float>(first, Kokkos::make_pair(10, 20));
  first = {};
  CHECK(spare.take<Array<float>>("test::spare", 800).data() != place);
  part = {};
  const auto longer = spare.take<Array<float>>("test::spare", 850);
  CHECK(longer.data() == place);
  CHECK(longer.size() == 850);
  const auto much_longer = spare.take<Array<float>>("test::spare", 5000);
  fill(Exec(), much_longer, 1.0F);
  CHECK(download(Exec(), much_longer) == std::vector<float>(5000, 1));
}

}  // namespace
}  // namespace lilliput
