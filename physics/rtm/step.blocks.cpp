// The GPU's sweep. A thread owns four cells along z and marches along x with p in a queue of
// registers. Its neighbours along y and z come through the first-level cache, where the threads
// beside it have just put them, so that no thread ever waits at a barrier.
#include <algorithm>
#include <cstdlib>

#include "physics/rtm/formulas.hpp"
#include "platforms/block.hpp"
#include "platforms/machine.hpp"

namespace lilliput::rtm {
namespace {

struct QuadLanes {
  using Real = Quad<float>;
  static constexpr int count = 4;
  static constexpr bool shifts_in_registers = true;

  LILLIPUT_INLINE static Real load(const float* values) {
    return load_constant(reinterpret_cast<const Real*>(values));
  }
  LILLIPUT_INLINE static Real load_once(const float* values) {
    return lilliput::load_once(reinterpret_cast<const Real*>(values));
  }
  LILLIPUT_INLINE static Quad<std::int32_t> load_codes(const std::int16_t* codes) {
    return Quad<std::int32_t>(load_constant(reinterpret_cast<const Quad<std::int16_t>*>(codes)));
  }
  LILLIPUT_INLINE static void store(float* values, const Real& quad) {
    store_once(reinterpret_cast<Real*>(values), quad);
  }
};

constexpr int threads = 256;

/// How a box is dealt out. The threads of a block form `rows` of `quads`; in 3-D the rows lie along
/// y, and in 2-D each takes a stretch of x of its own.
struct Tiling {
  Box box;
  int first_z;  ///< of the first tile, which starts a cache line
  int quads;
  int rows;
  int march;  ///< cells along x for each thread
  int tiles_along_z;
  int tiles_along_y;
  int blocks;
  int lookahead;
};

int knob(const char* name, int fallback) {
  const char* text = std::getenv(name);
  return text != nullptr ? std::atoi(text) : fallback;
}

Tiling tile(const Step& step, const Box& box) {
  Tiling tiling{box, 0, 0, 0, 0, 0, 0, 0, knob("AHEAD", 2)};
  tiling.first_z = round_down(box.low[z_axis], row_rule().alignment);
  tiling.quads = knob("QUADS", 16);
  tiling.rows = threads / tiling.quads;
  tiling.tiles_along_z =
      divide_up(box.high[z_axis] - tiling.first_z, tiling.quads * QuadLanes::count);
  tiling.tiles_along_y = divide_up(box.size(y_axis), tiling.rows);

  // Long marches read the least twice, but a small box needs short ones to fill the device.
  const int stretches_per_block = step.has_y ? 1 : tiling.rows;
  const int tiles = tiling.tiles_along_z * tiling.tiles_along_y;
  const int wanted = divide_up(4 * parallel_units(), tiles) * stretches_per_block;
  const int stretches = std::max(wanted, divide_up(box.size(x_axis), knob("MARCH", 64)));
  tiling.march = divide_up(box.size(x_axis), stretches);
  tiling.blocks = tiles * divide_up(box.size(x_axis), tiling.march * stretches_per_block);
  return tiling;
}

template <Sweep Kind, int Radius, bool Packed>
struct March {
  Step step;
  Tiling tiling;

  static void run(const Exec& exec, const Step& step, const Box& box) {
    const Tiling tiling = tile(step, box);
    for_each_block<threads, 2, NothingShared>(exec, "rtm::step::sweep", tiling.blocks,
                                              March{step, tiling});
  }

  LILLIPUT_INLINE void operator()(Block block, NothingShared& /*shared*/) const {
    const Box& box = tiling.box;
    const int row = block.thread / tiling.quads;
    const int quad =
        block.index % tiling.tiles_along_z * tiling.quads + block.thread % tiling.quads;
    const int above_z = block.index / tiling.tiles_along_z;
    const int stretch = step.has_y ? above_z / tiling.tiles_along_y : above_z * tiling.rows + row;
    Cell cell{box.low[x_axis] + stretch * tiling.march,
              step.has_y ? box.low[y_axis] + above_z % tiling.tiles_along_y * tiling.rows + row : 0,
              tiling.first_z + quad * QuadLanes::count, 0};
    const int end = min(cell.x + tiling.march, box.high[x_axis]);
    if (cell.x >= end || cell.y >= box.high[y_axis] || cell.z >= box.high[z_axis]) return;
    if (cell.z + QuadLanes::count <= box.low[z_axis]) return;
    cell.at = step.layout.offset(cell.x, cell.y, cell.z);
    march(cell, end);
  }

  LILLIPUT_INLINE void march(Cell cell, int end) const {
    const Index plane = step.layout.plane;
    Line<Quad<float>, Radius> queue;
    LILLIPUT_UNROLL
    for (int k = -Radius; k < Radius; ++k) {
      queue.values[Radius + k + 1] = QuadLanes::load(step.p + cell.at + k * plane);
    }
    for (; cell.x < end; ++cell.x, cell.at += plane) {
      LILLIPUT_UNROLL
      for (int k = 0; k < 2 * Radius; ++k) queue.values[k] = queue.values[k + 1];
      queue.values[2 * Radius] = QuadLanes::load(step.p + cell.at + Radius * plane);
      if (tiling.lookahead > 0 && cell.x + tiling.lookahead < end) {
        Update<QuadLanes, Radius, Packed>(
            step, {cell.x + tiling.lookahead, cell.y, cell.z, cell.at + tiling.lookahead * plane})
            .template look_ahead<Kind>();
      }
      Update<QuadLanes, Radius, Packed>(step, cell).template apply<Kind>(queue);
    }
  }
};

}  // namespace

RowRule row_rule() { return {8, 32, false}; }

void sweep(const Exec& exec, Sweep kind, const Step& step, const Box& box) {
  dispatch<March>(exec, kind, step, box);
}

}  // namespace lilliput::rtm
