#include "physics/rtm/sizes.hpp"

#include "physics/rtm/absorber.hpp"

namespace lilliput::rtm {

bool is_packed(const Domain& domain, Precision precision) {
  if (precision != Precision::fx16) return precision != Precision::fp32;
  return sweeps_in_blocks() || domain.grid.has_axis(y_axis);
}

Layout tile_layout(const Domain& domain) {
  constexpr int tile = 1 << tile_bits;
  const Layout& cells = domain.layout;
  constexpr int halo = max_radius / tile;
  return layout_of({divide_up(cells.shape[x_axis], tile), divide_up(cells.shape[y_axis], tile),
                    cells.shape[z_axis]},
                   {halo, domain.grid.has_axis(y_axis) ? halo : 0, domain.halo[z_axis]});
}

std::size_t medium_bytes(const Domain& domain, const EarthModel& earth) {
  const int scalars = earth.physics == Physics::isotropic ? 1 : 3;
  const int properties = scalars + (earth.physics == Physics::tti ? domain.grid.dimensions : 0);
  if (!is_packed(domain, earth.precision)) return properties * domain.layout.size * sizeof(float);
  const Index scales = earth.precision == Precision::fx16 ? tile_layout(domain).size : 0;
  return properties * domain.layout.size * sizeof(std::int16_t) + scales * sizeof(float);
}

int wave_fields(Physics physics) { return physics == Physics::isotropic ? 1 : 2; }

Index state_floats(const Domain& domain, Physics physics) {
  Index floats = domain.layout.size * 2 * wave_fields(physics);
  for (int axis = 0; axis < 3; ++axis) floats += Absorber(domain, axis).memory_size;
  return floats;
}

}  // namespace lilliput::rtm
