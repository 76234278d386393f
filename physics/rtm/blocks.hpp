// The blocks into which a snapshot is cut, each with an error bound of its own.
#pragma once

#include <cstddef>
#include <cstdint>

#include "physics/rtm/domain.hpp"

namespace lilliput::rtm {

/// A block is `block_width` cells along z by `block_length` along y, or along x in 2-D. With b bits
/// a value, each of its columns packs into exactly b words.
inline constexpr int block_width = 16;
inline constexpr int block_length = 32;
inline constexpr std::size_t word_row_bytes = block_width * sizeof(std::uint32_t);

/// Waves are smooth, so a column may hold the differences of this order of its rounded values,
/// which lose nothing more. The first values have too few before them: they take lower orders, and
/// share the block's `head_words` in addition to the bits that the rest take.
inline constexpr int difference_order = 4;

/// A snapshot holds one of these for each block and one to end the last, and then the words.
struct BlockHeader {
  float quantum;
  std::uint32_t first_word : 30;  ///< in rows of `block_width` words
  std::uint32_t head_words : 2;   ///< none unless the block holds differences
};

struct BlockPlace {
  Index at;    ///< the first cell's offset in the layout
  int length;  ///< short at the end of the grid
  int id;      ///< the same in every snapshot of a shot
};

/// The blocks that cover a box.
struct Blocks {
  Blocks(const Domain& domain, const Box& box);

  [[nodiscard]] LILLIPUT_INLINE BlockPlace place(int block) const {
    const int column = block / range.size(z_axis);
    const int x = range.low[x_axis] + column / range.size(y_axis);
    const int y = range.low[y_axis] + column % range.size(y_axis);
    const int z = range.low[z_axis] + block % range.size(z_axis);
    const int left =
        along_y ? layout.shape[y_axis] - y * block_length : layout.shape[x_axis] - x * block_length;
    return {along_y ? layout.offset(x, y * block_length, z * block_width)
                    : layout.offset(x * block_length, 0, z * block_width),
            min(left, +block_length), (x * all[y_axis] + y) * all[z_axis] + z};
  }

  [[nodiscard]] std::size_t header_bytes() const;
  [[nodiscard]] std::size_t bytes(std::size_t word_rows) const;
  /// If no block is quiet, in whole pages of a scratch file.
  [[nodiscard]] std::size_t most_bytes(int most_bits) const;

  Layout layout;
  bool along_y;
  Index stride;  ///< between the cells of a column
  Box range{};   ///< in blocks
  int all[3]{};  ///< blocks in the whole grid
  int count = 0;
};

/// How finely values are kept. A block's quantum is `resolution` times the largest value that it
/// has held so far in the shot, so that a weak deep arrival is kept as well as a strong shallow
/// one.
struct Quantiser {
  static constexpr int exact_bits = 32;

  explicit Quantiser(double wanted_resolution);

  float resolution = 0;  ///< 0 keeps every bit
  int most_bits = exact_bits;
};

/// The layout's cells that a snapshot needs: those that matter, in the aperture or next to it.
Box imaged_part(const Domain& domain, const Box& active);

}  // namespace lilliput::rtm
