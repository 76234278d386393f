#include "platforms/block.hpp"

#include <catch2/catch.hpp>

#include "core/array.hpp"

namespace lilliput {
namespace {

constexpr int threads = 96;
constexpr int blocks = 3;

struct WarpResults {
  int shuffled, swapped, running_sum, largest, smallest;
  std::uint32_t ballot;
  bool any, all;
  double sum, sum_of_eight;
};

std::vector<WarpResults> run_warp_operations() {
  const Exec exec;
  const auto results = allocate<WarpResults>("results", Index{blocks} * threads);
  for_each_block<threads, 1, NothingShared>(
      exec, "test::warp", blocks, KOKKOS_LAMBDA(Block block, NothingShared&) {
        const int id = block.index * threads + block.thread;
        results[id] = {warp::shuffle(id, block.lane() + 5),
                       warp::shuffle_xor(id, 3),
                       warp::running_sum(block.lane()),
                       warp::largest(id),
                       warp::smallest<4>(id),
                       warp::ballot(block.lane() % 4 == block.warp()) & warp::earlier_lanes(),
                       warp::any(id == 40),
                       warp::all(id != 40),
                       warp::sum(0.5 * block.lane()),
                       warp::sum<8>(1.0 * id)};
      });
  return download(exec, results);
}

TEST_CASE("Warp operations see all 32 lanes, and no others", "[warp]") {
  const std::vector<WarpResults> results = run_warp_operations();
  for (int id = 0; id < blocks * threads; ++id) {
    const WarpResults& result = results[id];
    const int lane = id % 32;
    const int first = id - lane;
    CHECK(result.shuffled == first + (lane + 5) % 32);
    CHECK(result.swapped == (id ^ 3));
    CHECK(result.running_sum == lane * (lane + 1) / 2);
    CHECK(result.largest == first + 31);
    CHECK(result.smallest == id / 4 * 4);
    CHECK(result.ballot == (0x11111111U << id % threads / 32 & ((1U << lane) - 1)));
    CHECK(result.any == (first == 32));
    CHECK(result.all == (first != 32));
    CHECK(result.sum == 248);
    CHECK(result.sum_of_eight == (id - id % 8) * 8 + 28);
  }
}

struct Tile {
  Float4 values[threads];
  int arrivals;
};

/// Reverses each block's values through shared memory, after the last warp has left.
std::vector<Float4> reverse_in_blocks(const std::vector<Float4>& values) {
  const Exec exec;
  const auto array = upload(exec, "values", values);
  for_each_block<threads + warp::size, 2, Tile>(
      exec, "test::reverse", blocks, KOKKOS_LAMBDA(Block block, Tile & tile) {
        if (block.thread >= threads) return;
        Float4* const own = &array[block.index * threads + block.thread];
        if (block.thread == 0) tile.arrivals = 0;
        block.sync();
        tile.values[block.thread] = load_once(own);
        atomic_add(&tile.arrivals, 1);
        block.sync();
        Float4 mirrored = tile.values[threads - 1 - block.thread];
        mirrored.w = static_cast<float>(tile.arrivals);
        store_once(own, mirrored);
      });
  return download(exec, array);
}

TEST_CASE("A block's threads meet at barriers and share memory", "[warp]") {
  std::vector<Float4> values(std::size_t{blocks} * threads);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = {static_cast<float>(i), 1, 2, 3};
  const std::vector<Float4> reversed = reverse_in_blocks(values);
  for (int i = 0; i < blocks * threads; ++i) {
    CHECK(reversed[i].x == values[i - i % threads + threads - 1 - i % threads].x);
    CHECK(reversed[i].z == 2);
    CHECK(reversed[i].w == threads);
  }
}

std::vector<int> combine_atomically(int count) {
  const Exec exec;
  const auto cells = zeros<int>(exec, "cells", 4);
  const auto offset = upload(exec, "offset", std::vector{100});
  for_each(
      exec, "test::atomics", count, KOKKOS_LAMBDA(Index i) {
        const int value = static_cast<int>(i) - load_constant(offset.data());
        atomic_add(&cells[0], value);
        atomic_max(&cells[1], value);
        atomic_min(&cells[2], value);
        atomic_or(&cells[3], count_bits(i) << 8 | 1 << lowest_bit(i | 16));
      });
  return download(exec, cells);
}

TEST_CASE("Atomic operations lose no update", "[warp]") {
  CHECK(combine_atomically(1000) == std::vector{399'500, 899, -100, 0xf1f});
}

}  // namespace
}  // namespace lilliput
