#include "physics/rtm/mutes.hpp"

#include <catch2/catch.hpp>

namespace lilliput::rtm {
namespace {

TEST_CASE("The direct mute follows the distance from the source", "[rtm][mute]") {
  Gather gather{{{0, 0, 0}, {{300, 0, 400}, {0, 0, 0}}}, {0.25, 0.125, 6}, std::vector(12, 2.0F)};
  mute_direct_arrivals({2000, 0.25, 0.25}, gather);
  CHECK(gather.samples == std::vector<float>{0, 0, 0, 1, 2, 2, 0, 1, 2, 2, 2, 2});
}

TEST_CASE("By default the direct mute ends as the wavelet does", "[rtm][mute]") {
  const DirectMute mute = direct_mute_for(ricker(20, 0.1), 1500);
  CHECK(mute.time == Approx(0.1 + 0.85 / 20).margin(0.008));
  CHECK(mute.taper == Approx(1.0 / 20).epsilon(0.1));
}

TEST_CASE("The water mute keeps each column from its own sea bed down", "[rtm][mute]") {
  EarthModel earth;
  earth.grid = {2, {2, 1, 8}, {10, 1, 10}};
  earth.vp.values.assign(16, 1800);
  std::fill_n(earth.vp.values.begin(), 6, 1500);
  earth.vp.values[12] = 1400;  // slow, but buried
  const std::vector<double> depths = water_bottom(earth, 1520);
  CHECK(depths == std::vector<double>{60, 0});

  std::vector<float> image(16, 2);
  mute_above(depths, earth.grid, image);
  CHECK(std::vector{image[2], image[4], image[6], image[8]} == std::vector<float>{0, 1, 2, 2});
}

}  // namespace
}  // namespace lilliput::rtm
