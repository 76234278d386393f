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

/// Updates the cells from `first` to z = `end`, and asks the cache for those from `later` on.
using RowFunction = void (*)(const Step&, Cell first, int end, Cell later);

template <Sweep Kind, int Radius, bool Packed, bool Layers>
LILLIPUT_HOT_LOOP void sweep_row(const Step& __restrict step, Cell first, int end, Cell later) {
  using Row = Update<PackLanes, Radius, Packed, Layers>;
  for (int n = 0; n < end - first.z; n += lanes) {
    if (lanes == widest_vector || n % widest_vector == 0) {
      Row(step, {later.x, later.y, first.z + n, later.at + n}).template look_ahead<Kind>();
    }
    const Row update(step, {first.x, first.y, first.z + n, first.at + n});
    update.template apply<Kind>(update.template line<x_axis>(FieldAt<PackLanes>{step.p}));
  }
}

struct RowFunctions {
  RowFunction plain;
  RowFunction in_layers;
};

void sweep_strip(const Step& step, const Box& strip, RowFunctions rows) {
  const int top = strip.low[z_axis];
  const int bottom = strip.high[z_axis];
  const int plain_top = std::clamp(step.layers[z_axis].low, top, bottom);
  const int plain_bottom = std::clamp(step.layers[z_axis].high, plain_top, bottom);
  for (int x = strip.low[x_axis]; x < strip.high[x_axis]; ++x) {
    for (int y = strip.low[y_axis]; y < strip.high[y_axis]; ++y) {
      const bool is_last = y + 1 == strip.high[y_axis];
      const int next_x = is_last ? std::min(x + 1, strip.high[x_axis] - 1) : x;
      const int next_y = is_last ? strip.low[y_axis] : y + 1;
      const auto run = [&](RowFunction row, int from, int to) {
        if (from == to) return;
        row(step, {x, y, from, step.layout.offset(x, y, from)}, to,
            {next_x, next_y, from, step.layout.offset(next_x, next_y, from)});
      };
      const Cell row{x, y, 0, 0};
      if (rows.in_layers == rows.plain || LayerMemory<x_axis>::holds(step, row) ||
          LayerMemory<y_axis>::holds(step, row)) {
        run(rows.in_layers, top, bottom);
      } else {
        run(rows.in_layers, top, plain_top);
        run(rows.plain, plain_top, plain_bottom);
        run(rows.in_layers, plain_bottom, bottom);
      }
    }
  }
}

int knob(const char* name, int fallback) {
  const char* text = std::getenv(name);
  return text != nullptr ? std::atoi(text) : fallback;
}

/// The size of the equal pieces, of at most `most`, into which a length divides.
int even_piece(int length, int most) { return divide_up(length, divide_up(length, most)); }

/// Each thread takes a slab of x, as it did when it first touched the arrays. A strip's rows are
/// short enough that their neighbours along y stay in the first-level cache, and few enough that
/// those along x stay in the second.
void for_each_strip(const Exec& exec, const Step& step, Box box, Sweep kind,
                    RowFunctions functions) {
  const int first_level_floats = knob("L1", 8) * 1024;
  const int second_level_floats = knob("L2", 128) * 1024;
  box.low[z_axis] = round_down(box.low[z_axis], lanes);
  const int fields = kind == Sweep::tilted ? 4 : kind == Sweep::slopes ? 2 : 1;
  const int lines = fields * (2 * step.radius + 3);
  const int longest = step.has_y ? first_level_floats / lines : second_level_floats / lines;
  const int length = round_up(even_piece(box.size(z_axis), longest), widest_vector);
  const int rows = even_piece(box.size(y_axis), second_level_floats / lines / length + 1);
  const int slabs = std::min(parallel_units(), box.size(x_axis));
  for_each(exec, "rtm::step::sweep", slabs, [&](Index slab) {
    const FlushDenormals flush;
    const int first = box.low[x_axis] + static_cast<int>(box.size(x_axis) * slab / slabs);
    const int last = box.low[x_axis] + static_cast<int>(box.size(x_axis) * (slab + 1) / slabs);
    for (int y = box.low[y_axis]; y < box.high[y_axis]; y += rows) {
      for (int z = box.low[z_axis]; z < box.high[z_axis]; z += length) {
        sweep_strip(step, intersection(box, {{first, y, z}, {last, y + rows, z + length}}),
                    functions);
      }
    }
  });
}

template <Sweep Kind, int Radius, bool Packed>
struct Strips {
  static void run(const Exec& exec, const Step& step, const Box& box) {
    for_each_strip(exec, step, box, Kind,
                   {sweep_row<Kind, Radius, Packed, false>,
                    sweep_row<Kind, Radius, Packed, Kind != Sweep::slopes>});
  }
};

}  // namespace

RowRule row_rule() { return {widest_vector, widest_vector, true}; }

void sweep(const Exec& exec, Sweep kind, const Step& step, const Box& box) {
  dispatch<Strips>(exec, kind, step, box);
}

}  // namespace lilliput::rtm
