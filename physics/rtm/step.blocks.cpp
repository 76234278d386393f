// The GPU's sweep. A thread owns four cells along z and marches along x with p in a queue of
// registers. Its neighbours along y and z come through the first-level cache, where the threads
// beside it have just put them, so that no thread ever waits at a barrier.
#include <algorithm>

#include "physics/rtm/look_ahead.hpp"
#include "physics/rtm/quad_lanes.hpp"
#include "physics/rtm/tilted.hpp"
#include "platforms/machine.hpp"

namespace lilliput::rtm {
namespace {

/// How a box is dealt out. The threads of a block form `rows` of `quads`; in 3-D the rows lie along
/// y, and in 2-D each takes a stretch of x of its own.
///
/// Blocks that march far drift apart, and then miss each other's cells in the cache, so stretches
/// are short. A band of y, about as many blocks as run at once, goes through all its stretches
/// before the next band starts. Each stretch thus finds its first planes in the cache.
template <bool Wide>
struct Tiling {
  // A wide stencil needs more registers than 512 threads of a multiprocessor would get.
  static constexpr int rows = Wide ? 8 : 16;
  static constexpr int blocks_per_multiprocessor = Wide ? 3 : 2;
  static constexpr int quads = 16;
  static constexpr int threads = rows * quads;

  Tiling(const Step& step, const Box& cells)
      : box(cells),
        first_z(round_down(box.low[z_axis], row_rule().alignment)),
        tiles_along_z(divide_up(box.high[z_axis] - first_z, quads * QuadLanes::count)) {
    const int at_once = blocks_per_multiprocessor * parallel_units();
    const int tiles_along_y = divide_up(box.size(y_axis), rows);
    const int bands = divide_up(tiles_along_y, divide_up(at_once, tiles_along_z));
    tiles_per_band = divide_up(tiles_along_y, bands);

    const int stretches_per_block = step.has_y ? 1 : rows;
    const int to_fill_device =
        divide_up(2 * at_once, tiles_along_z * tiles_along_y) * stretches_per_block;
    const int longest = step.radius <= 4 ? 12 : 4 * step.radius;
    march = std::min(divide_up(box.size(x_axis), to_fill_device), longest);
    blocks_along_x = divide_up(box.size(x_axis), march * stretches_per_block);
    blocks = tiles_along_z * tiles_per_band * blocks_along_x * bands;
  }

  /// A thread's first cell, without its offset.
  [[nodiscard]] LILLIPUT_INLINE Cell start(Block block, bool has_y) const {
    const int row = block.thread / quads;
    const int z =
        first_z + (block.index % tiles_along_z * quads + block.thread % quads) * QuadLanes::count;
    const int above_z = block.index / tiles_along_z;
    if (!has_y) return {box.low[x_axis] + (above_z * rows + row) * march, 0, z, 0};
    const int above_band = above_z / tiles_per_band;
    const int tile_y = above_band / blocks_along_x * tiles_per_band + above_z % tiles_per_band;
    return {box.low[x_axis] + above_band % blocks_along_x * march,
            box.low[y_axis] + tile_y * rows + row, z, 0};
  }

  Box box;
  int first_z;  ///< of the first tile, which starts a cache line
  int tiles_along_z;
  int tiles_per_band = 0;
  int blocks_along_x = 0;
  int march = 0;  ///< cells along x for each thread
  int blocks = 0;
};

template <Physics Kind, int Radius, Storage Format>
struct March {
  using Dealt = Tiling<(Radius > (Kind == Physics::isotropic ? 5 : 4))>;
  Step step;
  Dealt tiling;

  static void run(const Exec& exec, const Step& step, const Box& box) {
    const Dealt tiling(step, box);
    for_each_block<Dealt::threads, Dealt::blocks_per_multiprocessor, NothingShared>(
        exec, "rtm::step::sweep", tiling.blocks, March{step, tiling});
  }

  LILLIPUT_INLINE void operator()(Block block, NothingShared& /*shared*/) const {
    const Box box = step.narrowed(tiling.box);
    Cell cell = tiling.start(block, step.has_y);
    const int end = min(cell.x + tiling.march, box.high[x_axis]);
    cell.x = max(cell.x, box.low[x_axis]);
    if (cell.x >= end || cell.y >= box.high[y_axis] || cell.z >= box.high[z_axis]) return;
    if (cell.y < box.low[y_axis] || cell.z + QuadLanes::count <= box.low[z_axis]) return;
    cell.at = step.layout.offset(cell.x, cell.y, cell.z);
    if constexpr (Kind == Physics::isotropic) {
      // Here the tests for layers would be a good part of all instructions.
      if (step.has_y &&
          !warp::any(cell.x < step.layers[x_axis].low || end > step.layers[x_axis].high ||
                     LayerMemory<y_axis>::holds(step, cell))) {
        if (warp::any(LayerMemory<z_axis>::holds(step, cell)))
          return march<Layers::across_z>(cell, end);
        return march<Layers::none>(cell, end);
      }
    }
    march<Layers::all>(cell, end);
  }

  template <Layers Possible>
  LILLIPUT_INLINE void march(Cell cell, int end) const {
    const Index plane = step.layout.plane;
    Line<QuadLanes::Real, Radius> queue;
    queue.template prime<QuadLanes>(step.p + cell.at, plane);
    for (; cell.x < end; ++cell.x, cell.at += plane) {
      queue.push(QuadLanes::load(step.p + cell.at + Radius * plane));
      if (cell.x + 1 < end) {
        LookAhead<Format>{step}.template for_sweep<Kind, Radius, Possible>(
            {cell.x + 1, cell.y, cell.z, cell.at + plane});
      }
      Update<QuadLanes, Radius, Format, Possible>(step, cell).template apply<Kind>(queue);
    }
  }
};

template <int Radius, Storage Format>
using IsotropicMarch = March<Physics::isotropic, Radius, Format>;
template <int Radius, Storage Format>
using VerticalMarch = March<Physics::vti, Radius, Format>;

}  // namespace

RowRule row_rule() { return {8, 32, false}; }
bool sweeps_in_blocks() { return true; }

void sweep(const Exec& exec, const Step& step, const Box& box) {
  if (step.physics == Physics::isotropic) return dispatch<IsotropicMarch>(exec, step, box);
  if (step.physics == Physics::vti) return dispatch<VerticalMarch>(exec, step, box);
  sweep_tilted(exec, step, box);
}

}  // namespace lilliput::rtm
