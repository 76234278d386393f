// How host threads pool their forces: each adds to integers of its own, which are merged after.
// For pack traversals only.
#pragma once

#include <cstdint>
#include <vector>

#include "core/array.hpp"
#include "physics/md/device/sums.hpp"
#include "physics/md/regions/blocks.hpp"
#include "platforms/pack_rows.hpp"

namespace lilliput::md {

template <class Real>
Vector sum_of(const Vec3<Pack<Real>>& packs) {
  return {sum(packs.x), sum(packs.y), sum(packs.z)};
}

/// Where one worker's forces go.
template <class Real>
struct Target {
  ForceSum* rows;

  /// `force` is already scaled to the fixed point.
  void add(std::uint32_t row, RowVector<Real> force) const {
    add_nearest_integers(rows[row], force);
  }

  template <class RowOf>
  void add(const RowOf& row_of, const Vec3<Pack<Real>>& force) const {
    for_each_row((force * Real(FixedForce<Real>::scale)).with(Real(0)),
                 [&](int lane, RowVector<Real> scaled) { add(row_of(lane), scaled); });
  }
};

/// The first worker adds to the total itself. The others clear each block of their copies when they
/// first open it in a step, so only the blocks of their regions ever take memory.
class PrivateSums {
 public:
  PrivateSums(ForceSum* total, int rows, int workers) : total_(total), rows_(rows) {
    for (int worker = 1; worker < workers; ++worker) {
      copies_.push_back({allocate<ForceSum>("md::private_sums", round_up(rows, block_rows)),
                         std::vector<Step>(blocks_of(rows))});
    }
  }

  void start_step() { ++step_; }

  /// The worker may then add to these blocks.
  template <class Blocks>
  ForceSum* open(int worker, const Blocks& blocks) {
    if (worker == 0) return total_;
    Copy& copy = copies_[worker - 1];
    for (const int block : blocks) {
      if (copy.opened_at[block] == step_) continue;
      copy.opened_at[block] = step_;
      std::fill_n(copy.rows.data() + Index{block} * block_rows, block_rows, ForceSum{});
    }
    return copy.rows.data();
  }

  int merge_tasks() const { return copies_.empty() ? 0 : divide_up(blocks_of(rows_), task_blocks); }

  void merge(int task) const {
    for (const Copy& copy : copies_) {
      const int end = min((task + 1) * task_blocks, blocks_of(rows_));
      for (int block = task * task_blocks; block < end; ++block) {
        if (copy.opened_at[block] != step_) continue;
        const ForceSum* const from = copy.rows.data();
        ForceSum* const to = total_;
        for_each_block_row(block, rows_, [=](int row) {
          add_words(to[row], RowVector<std::int64_t>::load(from[row]));
        });
      }
    }
  }

 private:
  using Step = std::int64_t;
  static constexpr int task_blocks = 4;

  struct Copy {
    Array<ForceSum> rows;
    std::vector<Step> opened_at;  ///< by block
  };

  ForceSum* total_;
  int rows_;
  std::vector<Copy> copies_;
  Step step_ = 0;
};

}  // namespace lilliput::md
