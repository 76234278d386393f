// The host's sweep: packs along z, and strips of rows that stay in the cache while x advances.
#include <algorithm>

#include "core/launch.hpp"
#include "physics/rtm/cell_pack.hpp"
#include "physics/rtm/look_ahead.hpp"
#include "physics/rtm/shares.hpp"
#include "physics/rtm/tilted.hpp"
#include "platforms/cores.hpp"
#include "platforms/denormals.hpp"
#include "platforms/machine.hpp"

namespace lilliput::rtm {
namespace {

/// Updates some rows of one plane, and with each asks the cache for a later one, which may lie in a
/// later plane.
template <Physics Kind, int Radius, Storage Format, Layers Possible>
LILLIPUT_HOT_LOOP void sweep_rows(const Step& __restrict step, const Box& __restrict rows) {
  if (!step.has_y) __builtin_unreachable();
  constexpr int lead = Kind == Physics::isotropic && Radius <= 4 ? 800 : 400;  // cells
  const int rows_ahead = std::max((2 * lead / rows.size(z_axis) + 1) / 2, 1);
  const int x = rows.low[x_axis];
  int next_x = x + rows_ahead / rows.size(y_axis);
  int next_y = rows.low[y_axis] + rows_ahead % rows.size(y_axis);
  for (int y = rows.low[y_axis]; y < rows.high[y_axis]; ++y, ++next_y) {
    if (next_y == rows.high[y_axis]) {
      next_y = rows.low[y_axis];
      ++next_x;
    }
    const Index row = step.layout.offset(x, y, 0);
    const Index next_row = step.layout.offset(next_x, next_y, 0);
    const Index next_tiles = hidden(tile_of(step.medium, {next_x, next_y, 0, 0}));
    for (int z = rows.low[z_axis]; z < rows.high[z_axis]; z += lanes) {
      if (starts_line(z)) {
        if (Format == Storage::fixed_point) prefetch(step.medium.tile_scales + next_tiles + z);
        LookAhead<Format>{step}.template for_sweep<Kind, Radius, Possible>(
            {next_x, next_y, z, next_row + z});
      }
      Update<CellPack, Radius, Format, Possible> update(step, {x, y, z, hidden(row + z)});
      update.template apply<Kind>(update.template line<x_axis>(FieldAt<CellPack>{step.p}));
    }
  }
}

/// The same in 2-D, where arrays often fit a cache and loads bound the loop. So outside the layers,
/// four rows share those of their neighbours along x.
template <Physics Kind, int Radius, Storage Format, Layers Possible>
LILLIPUT_HOT_LOOP void sweep_rows_flat(const Step& __restrict step, const Box& __restrict rows) {
  constexpr int together = Possible == Layers::none ? 4 : 1;
  const Index plane = step.layout.plane;
  for (int x = rows.low[x_axis]; x < rows.high[x_axis]; x += together) {
    const int count = rows.high[x_axis] - x;
    for (int z = rows.low[z_axis]; z < rows.high[z_axis]; z += lanes) {
      const float* const first = step.p + x * plane + z;
      Line<Floats, Radius> p;
      p.template prime<CellPack>(first, plane);
      LILLIPUT_UNROLL
      for (int i = 0; i < together; ++i) {
        if (i > 0 && i == count) break;
        p.push(Floats::load(first + (Radius + i) * plane));
        const Cell cell{x + i, 0, z, (x + i) * plane + z};
        Update<CellPack, Radius, Format, Possible, true>(step, cell).template apply<Kind>(p);
      }
    }
  }
}

/// By the layers that a row may meet.
struct RowSweeps {
  void (*none)(const Step&, const Box&);  ///< in 2-D only
  void (*inner)(const Step&, const Box&);
  void (*outer)(const Step&, const Box&);
};

/// Takes the layers apart from the cells between them, a few rows at a time.
void sweep_flat_strip(const Step& step, const Box& strip, RowSweeps sweeps) {
  constexpr int most_rows = 16;
  const Layer& across_x = step.layers[x_axis];
  const int top = std::clamp(step.layers[z_axis].low, strip.low[z_axis], strip.high[z_axis]);
  const int bottom = std::clamp(step.layers[z_axis].high, top, strip.high[z_axis]);
  for (int x = strip.low[x_axis]; x < strip.high[x_axis];) {
    const bool is_inner = x >= across_x.low && x < across_x.high;
    const int boundary = x < across_x.low ? across_x.low
                         : is_inner       ? across_x.high
                                          : strip.high[x_axis];
    const int end = std::min({x + most_rows, boundary, strip.high[x_axis]});
    const auto run = [&](auto sweep, int from, int to) {
      if (from < to) sweep(step, {{x, 0, from}, {end, 1, to}});
    };
    if (is_inner) {
      run(sweeps.none, top, bottom);
      run(sweeps.inner, strip.low[z_axis], top);
      run(sweeps.inner, bottom, strip.high[z_axis]);
    } else {
      run(sweeps.outer, strip.low[z_axis], strip.high[z_axis]);
    }
    x = end;
  }
}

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

/// Each thread takes a slab of x, as it did when it first touched the arrays. A strip has as many
/// rows as let their neighbours along x stay in the core's own cache. Where the rows beside so few
/// would outweigh them, it is made wide instead, and lives in the next cache.
void for_each_strip(const Exec& exec, const Step& step, Box box, RowSweeps sweeps) {
  static const auto cache_floats = static_cast<int>(own_cache_bytes() * 5 / 8 / sizeof(float));
  constexpr int longest_row = 1024;
  box.low[z_axis] = round_down(box.low[z_axis], lanes);
  const int length = round_up(even_piece(box.size(z_axis), longest_row), widest_vector);
  const int fitting = cache_floats / ((2 * step.radius + 3) * length);
  const int rows =
      even_piece(box.size(y_axis), fitting >= 5 * step.radius ? fitting : 12 * step.radius);
  const int slabs = std::min(parallel_units(), box.size(x_axis));
  for_each(exec, "rtm::step::sweep", slabs, [&](Index slab) {
    const FlushDenormals flush;
    const Box own = slab_of_work(step, box, slab, slabs);
    if (own.empty()) return;
    for (int y = box.low[y_axis]; y < box.high[y_axis]; y += rows) {
      for (int z = box.low[z_axis]; z < box.high[z_axis]; z += length) {
        const Box column{{own.low[x_axis], y, z}, {own.high[x_axis], y + rows, z + length}};
        (step.has_y ? sweep_strip : sweep_flat_strip)(step, intersection(own, column), sweeps);
      }
    }
  });
}

template <int Radius, Storage Format>
struct Strips {
  template <Physics Kind>
  static RowSweeps sweeps(bool has_y) {
    if (!has_y) {
      return {sweep_rows_flat<Kind, Radius, Format, Layers::none>,
              sweep_rows_flat<Kind, Radius, Format, Layers::across_z>,
              sweep_rows_flat<Kind, Radius, Format, Layers::all>};
    }
    return {nullptr, sweep_rows<Kind, Radius, Format, Layers::across_z>,
            sweep_rows<Kind, Radius, Format, Layers::all>};
  }

  static void run(const Exec& exec, const Step& step, const Box& box) {
    const auto choose =
        step.physics == Physics::vti ? sweeps<Physics::vti> : sweeps<Physics::isotropic>;
    for_each_strip(exec, step, box, choose(step.has_y));
  }
};

}  // namespace

RowRule row_rule() { return {widest_vector, widest_vector, true}; }
bool sweeps_in_blocks() { return false; }

void sweep(const Exec& exec, const Step& step, const Box& box) {
  if (step.physics == Physics::tti) return sweep_tilted(exec, step, box);
  dispatch<Strips>(exec, step, box);
}

}  // namespace lilliput::rtm
