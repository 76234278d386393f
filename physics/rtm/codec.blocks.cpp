// The GPU's traversal of snapshots: a thread for each column, and so half a warp for each block.
#include "physics/rtm/codec.hpp"
#include "core/launch.hpp"
#include "platforms/block.hpp"

namespace lilliput::rtm {
namespace {

struct OneLane {
  using Real = float;
  using Int = std::int32_t;
  using Word = std::uint32_t;

  template <class T>
  LILLIPUT_INLINE static T load(const T* value) {
    return *value;
  }
  template <class T>
  LILLIPUT_INLINE static void store(T* target, T value) {
    *target = value;
  }
};

constexpr int threads = 256;
constexpr int blocks_per_team = threads / block_width;

Index columns(const Blocks& blocks) { return Index{blocks.count} * block_width; }

}  // namespace

void measure_blocks(const Exec& exec, const Measuring& job) {
  for_each_block<threads, 8, NothingShared>(
      exec, "rtm::codec::measure", divide_up(job.blocks.count, blocks_per_team),
      KOKKOS_LAMBDA(Block team, NothingShared&) {
        const int block = team.index * blocks_per_team + team.thread / block_width;
        const int lane = team.thread % block_width;
        const BlockPlace place = job.blocks.place(min(block, job.blocks.count - 1));
        const float largest =
            warp::largest<block_width>(largest_in_column<OneLane>(job, place, lane));
        LargestDifferences<float> most;
        if (job.tries_differences) {
          if (largest > 0)
            measure_differences<OneLane>(job, place, lane, quantum_for(job, place, largest), most);
          most = {warp::largest<block_width>(most.head), warp::largest<block_width>(most.body)};
        }
        if (lane == 0 && block < job.blocks.count)
          job.headers[block] = choose_header(job, place, largest, most);
      });
}

void pack_blocks(const Exec& exec, const Packing& job) {
  for_each(
      exec, "rtm::codec::pack", columns(job.blocks), KOKKOS_LAMBDA(Index column) {
        const auto block = static_cast<int>(column / block_width);
        pack_column<OneLane>(job, block, job.blocks.place(block),
                             static_cast<int>(column % block_width));
      });
}

void correlate_blocks(const Exec& exec, const Correlating& job) {
  for_each(
      exec, "rtm::codec::correlate", columns(job.blocks), KOKKOS_LAMBDA(Index column) {
        const auto block = static_cast<int>(column / block_width);
        correlate_column<OneLane>(job, block, job.blocks.place(block),
                                  static_cast<int>(column % block_width));
      });
}

}  // namespace lilliput::rtm
