#include "physics/rtm/blocks.hpp"

#include <cmath>

#include "physics/rtm/scratch.hpp"

namespace lilliput::rtm {

Blocks::Blocks(const Domain& domain, const Box& box)
    : layout(domain.layout),
      along_y(domain.grid.dimensions == 3),
      stride(along_y ? layout.row : layout.plane) {
  const Index3 unit{along_y ? 1 : block_length, along_y ? block_length : 1, block_width};
  for (int axis = 0; axis < 3; ++axis) {
    all[axis] = divide_up(layout.shape[axis], unit[axis]);
    range.low[axis] = box.low[axis] / unit[axis];
    range.high[axis] = divide_up(box.high[axis], unit[axis]);
  }
  if (!box.empty()) count = static_cast<int>(range.cells());
}

std::size_t Blocks::header_bytes() const {
  constexpr std::size_t cache_line = 128;
  return round_up((count + std::size_t{1}) * sizeof(BlockHeader), cache_line);
}

std::size_t Blocks::bytes(std::size_t word_rows) const {
  return header_bytes() + word_rows * word_row_bytes;
}

std::size_t Blocks::most_bytes(int most_bits) const {
  return round_up(bytes(static_cast<std::size_t>(count) * most_bits), Scratch::alignment);
}

Quantiser::Quantiser(double wanted_resolution) {
  constexpr double finest = 0x1p-22;
  if (wanted_resolution < finest) return;
  resolution = static_cast<float>(wanted_resolution);
  most_bits = std::ilogb(1 / resolution + 2) + 2;
}

Box imaged_part(const Domain& domain, const Box& active) {
  return domain.own(intersection(active, dilated(domain.aperture, 1)));
}

}  // namespace lilliput::rtm
