// The host's sweep: packs along z, and strips of rows that stay in the cache while x advances.
#include "platforms/pack_lanes.hpp"

#include <algorithm>

#include "core/launch.hpp"
#include "physics/rtm/formulas.hpp"
#include "platforms/denormals.hpp"
#include "platforms/machine.hpp"

namespace lilliput::rtm {
namespace {

struct PackLanes {
  using Real = Floats;
  static constexpr int count = lanes;
  /// Every unaligned load of a whole cache line would touch two.
  static constexpr bool shifts_in_registers = lanes == 16;

  static Real load(const float* values) { return Real::load(values); }
  static Real load_once(const float* values) { return Real::load(values); }
  static Ints load_codes(const std::int16_t* codes) {
    return Ints(Pack<std::int16_t>::load(codes));
  }
  static void store(float* values, Real pack) { pack.store(values); }
};

/// What one core may count on keeping in its own cache.
constexpr int cache_bytes = 400 * 1024;

template <Sweep Kind, int Radius, bool Packed>
struct Strips {
  /// `step` is a copy, so that no store can be taken to change it.
  LILLIPUT_HOT_LOOP static void sweep_strip(const Step step, const Box strip) {
    for (int x = strip.low[x_axis]; x < strip.high[x_axis]; ++x) {
      for (int y = strip.low[y_axis]; y < strip.high[y_axis]; ++y) {
        const Index row = step.layout.offset(x, y, 0);
        for (int z = strip.low[z_axis]; z < strip.high[z_axis]; z += lanes) {
          const Update<PackLanes, Radius, Packed> update(step, {x, y, z, row + z});
          update.template apply<Kind>(update.template line<x_axis>(FieldAt<PackLanes>{step.p}));
        }
      }
    }
  }

  static void run(const Exec& exec, const Step& step, const Box& box);
};

int strip_rows(Sweep kind, const Step& step, const Box& box) {
  const int fields_along_x = kind == Sweep::tilted ? 4 : kind == Sweep::slopes ? 2 : 1;
  const int bytes_per_row = (2 * step.radius + 3) * fields_along_x * 4 * box.size(z_axis);
  const int most = std::max(2 * step.radius, cache_bytes / bytes_per_row);
  return divide_up(box.size(y_axis), divide_up(box.size(y_axis), most));
}

/// Each thread takes a slab of x, as it did when it first touched the arrays.
void for_each_strip(const Exec& exec, const Step& step, Box box, Sweep kind,
                    void (*sweep_strip)(Step, Box)) {
  box.low[z_axis] = round_down(box.low[z_axis], lanes);
  const int rows = strip_rows(kind, step, box);
  const int slabs = std::min(parallel_units(), box.size(x_axis));
  for_each(exec, "rtm::step::sweep", slabs, [&](Index slab) {
    const FlushDenormals flush;
    Box strip = box;
    strip.low[x_axis] = box.low[x_axis] + static_cast<int>(box.size(x_axis) * slab / slabs);
    strip.high[x_axis] = box.low[x_axis] + static_cast<int>(box.size(x_axis) * (slab + 1) / slabs);
    for (int y = box.low[y_axis]; y < box.high[y_axis]; y += rows) {
      strip.low[y_axis] = y;
      strip.high[y_axis] = std::min(y + rows, box.high[y_axis]);
      sweep_strip(step, strip);
    }
  });
}

template <Sweep Kind, int Radius, bool Packed>
void Strips<Kind, Radius, Packed>::run(const Exec& exec, const Step& step, const Box& box) {
  for_each_strip(exec, step, box, Kind, sweep_strip);
}

}  // namespace

RowRule row_rule() { return {16, 16, true}; }

void sweep(const Exec& exec, Sweep kind, const Step& step, const Box& box) {
  dispatch<Strips>(exec, kind, step, box);
}

}  // namespace lilliput::rtm
