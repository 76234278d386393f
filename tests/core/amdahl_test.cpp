#include "core/amdahl.hpp"

#include <catch2/catch.hpp>

#include "core/roofline/roofline.hpp"

namespace lilliput {
namespace {

TEST_CASE("Amdahl's law gives the textbook speed-ups of eight workers", "[amdahl]") {
  CHECK(Amdahl{0.10}.speed_up(8) == Approx(4.71).margin(0.005));
  CHECK(Amdahl{0.25}.speed_up(8) == Approx(2.91).margin(0.005));
  CHECK(Amdahl{0.50}.speed_up(8) == Approx(1.78).margin(0.005));
  CHECK(Amdahl{0.10}.ceiling() == Approx(10));
  CHECK(Amdahl{0.10}.most_workers(0.7) == 5);  // 71% on five, 67% on six
}

TEST_CASE("The fit finds the serial share, within its bounds", "[amdahl]") {
  CHECK(Amdahl::fit({{1, 40}, {2, 25}, {5, 16}}).serial == Approx(0.25));
  CHECK(Amdahl::fit({{2, 25}, {5, 16}}).serial == Approx(0.25));
  CHECK(Amdahl::fit({{1, 10}, {2, 4}}).serial == 0);
  CHECK(Amdahl::fit({{1, 10}, {2, 12}}).serial == 1);
}

TEST_CASE("A kernel is held against the lower of its ceilings", "[roofline]") {
  const Ceilings ceilings{100, 1000, {}};
  const KernelTiming stencil{"stencil", "point", 5, 16, 32};
  CHECK(stencil.is_bound_by_memory(ceilings));
  CHECK(stencil.share_of(ceilings) == Approx(0.8));
  const KernelTiming pairs{"pairs", "pair", 5, 1, 50};
  CHECK_FALSE(pairs.is_bound_by_memory(ceilings));
  CHECK(pairs.share_of(ceilings) == Approx(0.25));
}

}  // namespace
}  // namespace lilliput
