#include "physics/rtm/sizes.hpp"

#include "physics/rtm/absorber.hpp"

namespace lilliput::rtm {

Layout tile_layout(const Domain& domain, Precision precision) {
  constexpr int tile = 1 << tile_bits;
  const Layout& cells = domain.layout;
  constexpr int halo = max_radius / tile;
  Layout layout = layout_of({divide_up(cells.shape[x_axis], tile),
                             divide_up(cells.shape[y_axis], tile), cells.shape[z_axis]},
                            {halo, domain.grid.has_axis(y_axis) ? halo : 0, domain.halo[z_axis]});
  if (precision != Precision::fx16) {
    layout.origin = Index{2} * widest_vector;
    layout.size = layout.row + 2 * layout.origin;
    layout.plane = layout.row = 0;
  }
  return layout;
}

std::size_t medium_bytes(const Domain& domain, const EarthModel& earth) {
  const int properties = earth.physics == Physics::isotropic ? 1
                         : earth.physics == Physics::vti     ? 3
                                                             : 3 + domain.grid.dimensions;
  if (earth.precision == Precision::fp32) return properties * domain.layout.size * sizeof(float);
  return properties * (domain.layout.size * sizeof(std::int16_t) +
                       tile_layout(domain, earth.precision).size * sizeof(float));
}

int wave_fields(Physics physics) { return physics == Physics::isotropic ? 1 : 2; }

Index state_floats(const Domain& domain, Physics physics) {
  Index floats = domain.layout.size * 2 * wave_fields(physics);
  for (int axis = 0; axis < 3; ++axis) floats += Absorber(domain, axis).memory_size;
  return floats;
}

}  // namespace lilliput::rtm
