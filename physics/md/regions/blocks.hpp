// Arrays by slot or by atom are pooled and exchanged in blocks of rows, and only where a task has
// said that it reaches.
#pragma once

#include <cstdint>
#include <vector>

#include "platforms/math.hpp"

namespace lilliput::md {

inline constexpr int block_rows = 64;

inline int blocks_of(int rows) { return divide_up(rows, block_rows); }

/// Calls `visit(row)` for those of the block that are below `rows`.
template <class Visit>
void for_each_block_row(int block, int rows, const Visit& visit) {
  for (int row = block * block_rows, end = min(row + block_rows, rows); row < end; ++row)
    visit(row);
}

/// Lists the blocks that one task reaches, each once.
class BlockCollector {
 public:
  explicit BlockCollector(int rows) : listed_(blocks_of(rows)) {}

  /// The rows from `first` to `last`.
  void add(unsigned first, unsigned last) {
    for (unsigned block = first / block_rows; block <= last / block_rows; ++block) {
      if (listed_[block] != 0) continue;
      listed_[block] = 1;
      blocks_.push_back(static_cast<int>(block));
    }
  }

  void add_blocks(const std::vector<int>& blocks) {
    for (const int block : blocks) add(block * block_rows, block * block_rows);
  }

  /// Starts on the next task.
  void hand_over(std::vector<int>& blocks) {
    for (const int block : blocks_) listed_[block] = 0;
    blocks = blocks_;
    blocks_.clear();
  }

 private:
  std::vector<std::uint8_t> listed_;
  std::vector<int> blocks_;
};

}  // namespace lilliput::md
