#include "platforms/quad.hpp"

#include <array>
#include <catch2/catch.hpp>

namespace lilliput {

TEST_CASE("A quad works lane by lane, and its windows slide", "[platforms][quad]") {
  using Lanes = std::array<float, 4>;
  const Quad<float> low(1, 2, 3, 4);
  const Quad<float> high(Quad<std::int16_t>(5, -6, 7, -8));
  CHECK(bit_cast<Lanes>(low * high - 1.0F + low) == Lanes{5, -11, 23, -29});
  CHECK(bit_cast<Lanes>(max(low, high)) == Lanes{5, 2, 7, 4});
  CHECK(bit_cast<Lanes>(window<3>(low, high)) == Lanes{4, 5, -6, 7});
  CHECK(bit_cast<Lanes>(Quad<float>((Quad<int>(1, 2, 3, -1) << 2) & 12)) == Lanes{4, 8, 12, 12});
}

}  // namespace lilliput
