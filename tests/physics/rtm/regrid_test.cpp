#include "physics/rtm/regrid.hpp"

#include <algorithm>
#include <catch2/catch.hpp>
#include <cmath>

namespace lilliput::rtm {
namespace {

std::vector<float> plane_wave(const Grid& grid) {
  std::vector<float> values;
  for (int x = 0; x < grid.shape[0]; ++x) {
    for (int y = 0; y < grid.shape[1]; ++y) {
      for (int z = 0; z < grid.shape[2]; ++z) {
        values.push_back(static_cast<float>(std::sin(
            0.05 * x * grid.spacing[0] - 0.1 * y * grid.spacing[1] + 0.2 * z * grid.spacing[2])));
      }
    }
  }
  return values;
}

TEST_CASE("An image of three points per wavelength is interpolated truly", "[rtm][regrid]") {
  const Grid coarse{3, {19, 19, 19}, {10, 10, 10}};
  const Grid fine{3, {31, 19, 46}, {6, 10, 4}};
  const std::vector<float> given = plane_wave(coarse);
  const Volume volume =
      regridded([&](const CellBox& box,
                    float* values) { crop(all_nodes(coarse), given.data(), box, values); },
                coarse, fine);
  const std::vector<float> image = values_in(volume, all_nodes(fine));
  const CellBox part{{25, 3, 7}, {31, 5, 20}};
  std::vector<float> cropped(part.cells());
  crop(all_nodes(fine), image.data(), part, cropped.data());
  CHECK(values_in(volume, part) == cropped);
  const std::vector<float> truth = plane_wave(fine);
  for (int z = 19; z < 27; ++z)
    CHECK(image[fine.index(16, 3, z)] == Approx(truth[fine.index(16, 3, z)]).margin(0.01));
}

TEST_CASE("Thin beds become their effective medium, and angles are not averaged", "[rtm][regrid]") {
  EarthModel earth;
  earth.grid = {2, {2, 1, 101}, {10, 1, 1}};
  for (std::size_t cell = 0; cell < earth.grid.cells(); ++cell) {
    earth.vp.values.push_back(cell % 2 == 0 ? 1500 : 4500);
    earth.theta.values.push_back(cell % 2 == 0 ? 89 : -89);
  }
  regrid(earth, {2, {2, 1, 21}, {10, 1, 5}});
  load(earth);
  CHECK(earth.vp[10] ==
        Approx(std::sqrt(2 / (1 / 1500e0 / 1500 + 1 / 4500e0 / 4500))).epsilon(1e-3));
  CHECK(std::abs(earth.theta[9]) == 89);
}

TEST_CASE("A salt flank gains no speed from being regridded", "[rtm][regrid]") {
  EarthModel earth;
  earth.grid = {2, {2, 1, 60}, {10, 1, 5}};
  for (int cell = 0; cell < 120; ++cell) earth.vp.values.push_back(cell % 60 < 29 ? 1500 : 4500);
  regrid(earth, {2, {2, 1, 26}, {10, 1, 11.8}});
  load(earth);
  CHECK(*std::max_element(earth.vp.values.begin(), earth.vp.values.end()) == Approx(4500));
  CHECK(*std::min_element(earth.vp.values.begin(), earth.vp.values.end()) == Approx(1500));
}

}  // namespace
}  // namespace lilliput::rtm
