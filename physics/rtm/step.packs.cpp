// The host's sweep: packs along z, and strips of rows that stay in the cache while x advances.
#include <algorithm>

#include "core/launch.hpp"
#include "physics/rtm/look_ahead.hpp"
#include "platforms/denormals.hpp"
#include "platforms/machine.hpp"
#include "platforms/pack_lanes.hpp"

namespace lilliput::rtm {
namespace {

struct PackLanes {
  using Real = Floats;
  [[maybe_unused]] static constexpr int count = lanes;
  /// Every unaligned load of a whole cache line would touch two.
  static constexpr bool shifts_in_registers = lanes == 16;

  static Real load(const float* values) { return Real::load(values); }
  static Real load_once(const float* values) { return Real::load(values); }
  static Ints load_codes(const std::int16_t* codes) {
    return Ints(Pack<std::int16_t>::load(codes));
  }
  static void store(float* values, Real pack) { pack.store(values); }
};

/// Updates some rows of one plane, and with each asks the cache for the next, or for the first of
/// the next plane.
template <Sweep Kind, int Radius, bool Packed, Layers Possible>
LILLIPUT_HOT_LOOP void sweep_rows(const Step& __restrict step, const Box& __restrict rows) {
  const int x = rows.low[x_axis];
  for (int y = rows.low[y_axis]; y < rows.high[y_axis]; ++y) {
    const bool is_last = y + 1 == rows.high[y_axis];
    const int next_x = is_last ? x + 1 : x;
    const int next_y = is_last ? rows.low[y_axis] : y + 1;
    const Index row = step.layout.offset(x, y, 0);
    const Index next_row = step.layout.offset(next_x, next_y, 0);
    for (int z = rows.low[z_axis]; z < rows.high[z_axis]; z += lanes) {
      if (lanes == widest_vector || z % widest_vector == 0) {
        LookAhead<Packed>{step}.template for_sweep<Kind, Radius, Possible>(
            {next_x, next_y, z, next_row + z});
      }
      const Update<PackLanes, Radius, Packed, Possible> update(step, {x, y, z, row + z});
      update.template apply<Kind>(update.template line<x_axis>(FieldAt<PackLanes>{step.p}));
    }
  }
}

struct RowSweeps {
  void (*inner)(const Step&, const Box&);  ///< for rows that meet layers only at their ends
  void (*outer)(const Step&, const Box&);
};

void sweep_strip(const Step& step, const Box& strip, RowSweeps sweeps) {
  const Layer& across_x = step.layers[x_axis];
  const int first = std::clamp(step.layers[y_axis].low, strip.low[y_axis], strip.high[y_axis]);
  const int last = std::clamp(step.layers[y_axis].high, first, strip.high[y_axis]);
  for (int x = strip.low[x_axis]; x < strip.high[x_axis]; ++x) {
    const auto run = [&](auto sweep, int from, int to) {
      if (from < to) sweep(step, {{x, from, strip.low[z_axis]}, {x + 1, to, strip.high[z_axis]}});
    };
    run(sweeps.outer, strip.low[y_axis], first);
    run(x < across_x.low || x >= across_x.high ? sweeps.outer : sweeps.inner, first, last);
    run(sweeps.outer, last, strip.high[y_axis]);
  }
}

/// The size of the equal pieces, of at most `most`, into which a length divides.
int even_piece(int length, int most) { return divide_up(length, divide_up(length, most)); }

/// Each thread takes a slab of x, as it did when it first touched the arrays. A strip has as many
/// rows as let their neighbours along x stay in the core's own cache.
void for_each_strip(const Exec& exec, const Step& step, Box box, Sweep kind, RowSweeps sweeps) {
  constexpr int cache_floats = 160 * 1024;
  constexpr int longest_row = 1024;
  box.low[z_axis] = round_down(box.low[z_axis], lanes);
  const int fields = kind == Sweep::tilted ? 4 : kind == Sweep::slopes ? 2 : 1;
  const int length = round_up(even_piece(box.size(z_axis), longest_row), widest_vector);
  const int fitting = cache_floats / (fields * (2 * step.radius + 3) * length);
  const int rows = even_piece(box.size(y_axis), std::max(fitting, 2 * step.radius));
  const int slabs = std::min(parallel_units(), box.size(x_axis));
  for_each(exec, "rtm::step::sweep", slabs, [&](Index slab) {
    const FlushDenormals flush;
    const int first = box.low[x_axis] + static_cast<int>(box.size(x_axis) * slab / slabs);
    const int last = box.low[x_axis] + static_cast<int>(box.size(x_axis) * (slab + 1) / slabs);
    for (int y = box.low[y_axis]; y < box.high[y_axis]; y += rows) {
      for (int z = box.low[z_axis]; z < box.high[z_axis]; z += length) {
        sweep_strip(step, intersection(box, {{first, y, z}, {last, y + rows, z + length}}), sweeps);
      }
    }
  });
}

template <Sweep Kind, int Radius, bool Packed>
struct Strips {
  static void run(const Exec& exec, const Step& step, const Box& box) {
    constexpr Layers outer =
        Kind == Sweep::slopes ? Layers::across_z : Layers::all;  // slopes feel none
    for_each_strip(exec, step, box, Kind,
                   {sweep_rows<Kind, Radius, Packed, Layers::across_z>,
                    sweep_rows<Kind, Radius, Packed, outer>});
  }
};

}  // namespace

RowRule row_rule() { return {widest_vector, widest_vector, true, 0}; }

void sweep(const Exec& exec, Sweep kind, const Step& step, const Box& box) {
  dispatch<Strips>(exec, kind, step, box);
}

}  // namespace lilliput::rtm
