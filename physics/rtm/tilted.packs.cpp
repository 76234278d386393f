// A TTI step in one pass over a host's memory. A thread marches along x with a tile of (y, z), and
// finds the fluxes in it and in a rim around it. Those along y and z wait a plane, until their
// neighbours are there too. That along x is added to the sums of the planes before and after.
// The Laplacian comes from the same loads, and what absorbing layers add to it from a later loop.
#include <algorithm>
#include <vector>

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

constexpr int longest_row = 1280;

/// For p and q, from a widest vector before a tile's row. An odd number of cache lines.
struct alignas(64) RowOfFluxes {
  float along_y[2][longest_row + 2 * widest_vector];
  float along_z[2][longest_row + 2 * widest_vector];
  float padding[widest_vector];
};

/// The cells of a row from `first` up to `end` along z, and the thread's own memory for them.
struct Row {
  [[nodiscard]] Cell cell(int z) const { return {x, y, z, hidden(at + z)}; }

  int x, y, first, end;
  Index at;
  RowOfFluxes* fluxes;
  const RowOfFluxes* fluxes_before;  ///< of the same row in the plane before
  Floats* sums;                      ///< for each pack, the unfinished ones of p and then of q
  bool completes;                    ///< whether the plane that it completes belongs to the tile
};

/// The work at one pack of cells. Field 0 is p, whose sums make -H p; 1 is q, whose sums make V q.
template <int Radius, Storage Format, bool HasY>
class Visit {
 public:
  static constexpr int reach = slope_radius(Radius);

  LILLIPUT_INLINE Visit(const Step& step, const Row& row, int z)
      : step_(step), row_(row), cell_(row.cell(z)), place_(z - row.first + widest_vector) {
    if (starts_line(z)) {
      prefetch(step.p + cell_.at + reach * step.layout.plane + ahead);
      prefetch(step.q + cell_.at + reach * step.layout.plane + ahead);
      LookAhead<Format>{step}.template for_axis<HasY>(cell_.at + ahead);
    }
    LILLIPUT_UNROLL
    for (int axis = 0; axis < 3; axis += HasY ? 1 : 2)
      n_[axis] =
          value_of<CellPack, axis_storage<Format>>(step.medium, step.medium.axis[axis], cell_);
  }

  /// Returns that along x.
  template <int F>
  LILLIPUT_INLINE Floats find_fluxes() const {
    Floats slope = n_[x_axis] * line<F, x_axis>().first_difference(step_.slope[x_axis]) +
                   n_[z_axis] * line<F, z_axis>().first_difference(step_.slope[z_axis]);
    if constexpr (HasY) {
      slope += n_[y_axis] * line<F, y_axis>().first_difference(step_.slope[y_axis]);
      (n_[y_axis] * slope).store(row_.fluxes->along_y[F] + place_);
    }
    (n_[z_axis] * slope).store(row_.fluxes->along_z[F] + place_);
    return n_[x_axis] * slope;
  }

  /// Returns the sum that this completes.
  template <int F>
  LILLIPUT_INLINE Floats advance(Floats* kept) const {
    Line<Floats, reach> along_x = line<F, x_axis>();
    Floats laplacian = 0;
    if constexpr (F == 0) {
      laplacian = along_x.second_difference(step_.second[x_axis]) +
                  line<F, z_axis, Radius>().second_difference(step_.second[z_axis]);
      if constexpr (HasY)
        laplacian += line<F, y_axis, Radius>().second_difference(step_.second[y_axis]);
    }
    const Floats flux = find_fluxes<F>();
    Pending<Floats, reach> pending;
    LILLIPUT_UNROLL
    for (int k = 0; k < 2 * reach; ++k) pending.sums[k + 1] = kept[k];
    pending.current() += divergence_before(F);
    pending.advance(flux, step_.slope[x_axis]);
    if constexpr (F == 0) {
      pending.current() -= laplacian;
      pending.template subtract_far_terms<Radius>(along_x, step_.second[x_axis]);
    }
    LILLIPUT_UNROLL
    for (int k = 0; k < 2 * reach; ++k) kept[k] = pending.sums[k + 1];
    return pending.complete();
  }

  LILLIPUT_INLINE void complete(Floats sum_of_p, Floats sum_of_q) const {
    Cell cell{cell_.x - reach, cell_.y, cell_.z, cell_.at - reach * step_.layout.plane};
    if (starts_line(cell.z)) LookAhead<Format>{step_}.for_coupling(cell.at + ahead);
    Here behind(step_, cell);
    Coupling<CellPack, Format> coupling;
    coupling.read(step_, cell);
    behind.couple(coupling, behind.friction_in_plane(), Floats::load(step_.p + cell.at),
                  Floats::load(step_.q + cell.at), -sum_of_p, sum_of_q);
  }

 private:
  using Here = Update<CellPack, reach, Format>;
  static constexpr int ahead = 80;  ///< floats

  template <int F, int Axis, int Far = reach>
  [[nodiscard]] LILLIPUT_INLINE Line<Floats, Far> line() const {
    return Update<CellPack, Far, Format>(step_, cell_)
        .template line<Axis>(FieldAt<CellPack>{F == 0 ? step_.p : step_.q});
  }

  /// Of the fluxes along y and z in the plane before.
  [[nodiscard]] LILLIPUT_INLINE Floats divergence_before(int field) const {
    const Floats along_z =
        Here(step_, {0, 0, 0, place_})
            .template line<z_axis>(FieldAt<CellPack>{row_.fluxes_before->along_z[field]})
            .first_difference(step_.slope[z_axis]);
    if constexpr (!HasY) return along_z;
    Line<Floats, reach> along_y;
    LILLIPUT_UNROLL
    for (int k = -reach; k <= reach; ++k)
      along_y.values[reach + k] = Floats::load(row_.fluxes_before[k].along_y[field] + place_);
    return along_z + along_y.first_difference(step_.slope[y_axis]);
  }

  const Step& step_;
  const Row& row_;
  Cell cell_;
  int place_;  ///< in a row of fluxes
  Floats n_[3];
};

/// Asks the cache for the scales of `fx16` along a row, if it is the first of its tiles.
inline void prefetch_scales(const Step& step, int x, int y, int first_z, int end_z) {
  if (((x | y) & ((1 << tile_bits) - 1)) != 0) return;
  for (int z = first_z; z < end_z; z += cache_line_bytes / int{sizeof(float)})
    prefetch_far(step.medium.tile_scales + tile_of(step.medium, {x, y, z, 0}));
}

template <int Radius, Storage Format, bool HasY>
LILLIPUT_HOT_LOOP void sweep_row_rim(const Step& __restrict step, const Row& __restrict row,
                                     int first, int end) {
  for (int z = first; z < end; z += lanes) {
    Visit<Radius, Format, HasY> visit(step, row, z);
    visit.template find_fluxes<0>();
    visit.template find_fluxes<1>();
  }
}

template <int Radius, Storage Format, bool HasY>
LILLIPUT_HOT_LOOP void sweep_row_own(const Step& __restrict step, const Row& __restrict row) {
  constexpr int reach = slope_radius(Radius);
  if (Format == Storage::fixed_point)
    prefetch_scales(step, row.x - reach, row.y + 1, row.first, row.end);
  Floats* sums = row.sums;
  for (int z = row.first; z < row.end; z += lanes, sums += 4 * reach) {
    Visit<Radius, Format, HasY> visit(step, row, z);
    const Floats sum_of_p = visit.template advance<0>(sums);
    const Floats sum_of_q = visit.template advance<1>(sums + 2 * reach);
    if (row.completes) visit.complete(sum_of_p, sum_of_q);
  }
}

/// Takes what the layers across one axis add to the Laplacian off the sums of p.
template <int Radius, int Axis>
LILLIPUT_HOT_LOOP void sweep_row_layer(const Step& __restrict step, const Row& __restrict row,
                                       int first, int end) {
  constexpr int reach = slope_radius(Radius);
  Floats* sum = row.sums + (first - row.first) / lanes * 4 * reach + reach - 1;
  for (int z = first; z < end; z += lanes, sum += 4 * reach) {
    if (starts_line(z))
      LookAhead<Storage::floats>{step}.for_layer<Layers::all, Axis>(
          {row.x, row.y + (step.has_y ? 1 : 0), z, 0});
    Update<CellPack, Radius, Storage::floats> here(step, row.cell(z));
    *sum -= here.template layer_term<Axis>(here.template line<Axis>(FieldAt<CellPack>{step.p}));
  }
}

template <int Radius>
void add_layers(const Step& step, const Row& row) {
  const Layer& across_z = step.layers[z_axis];
  if (row.first < across_z.low)
    sweep_row_layer<Radius, z_axis>(step, row, row.first, std::min(across_z.low, row.end));
  if (row.end > across_z.high)
    sweep_row_layer<Radius, z_axis>(step, row, std::max(across_z.high, row.first), row.end);
  if (LayerMemory<y_axis>::holds(step, row.cell(0)))
    sweep_row_layer<Radius, y_axis>(step, row, row.first, row.end);
  if (LayerMemory<x_axis>::holds(step, row.cell(0)))
    sweep_row_layer<Radius, x_axis>(step, row, row.first, row.end);
}

struct RowSweeps {
  void (*rim)(const Step&, const Row&, int, int);
  void (*own)(const Step&, const Row&);
  void (*layers)(const Step&, const Row&);
};

/// The memory of a march needs no clearing: what it held before ends in sums that nobody reads.
void march(const Step& step, const Box& tile, const RowSweeps& sweeps) {
  const int reach = slope_radius(step.radius);
  const int rim_y = step.has_y ? reach : 0;
  const int rim_z = round_up(reach, lanes);
  const Index rows = tile.size(y_axis) + 2 * rim_y;
  const Index sums_per_row = Index{4} * reach * divide_up(tile.size(z_axis), lanes);
  thread_local std::vector<RowOfFluxes> fluxes;
  thread_local std::vector<Floats> sums;
  fluxes.resize(std::max<std::size_t>(fluxes.size(), 2 * rows));
  sums.resize(std::max<std::size_t>(sums.size(), tile.size(y_axis) * sums_per_row));

  for (int x = tile.low[x_axis] - reach; x < tile.high[x_axis] + reach; ++x) {
    const bool is_inside = x >= tile.low[x_axis] && x < tile.high[x_axis];
    const int rim = is_inside ? rim_y : 0;
    for (int i = -rim; i < tile.size(y_axis) + rim; ++i) {
      const int y = tile.low[y_axis] + i;
      Row row{x,
              y,
              tile.low[z_axis],
              tile.high[z_axis],
              step.layout.offset(x, y, 0),
              &fluxes[(x & 1) * rows + rim_y + i],
              &fluxes[(~x & 1) * rows + rim_y + i],
              nullptr,
              x - reach >= tile.low[x_axis]};
      if (i < 0 || i >= tile.size(y_axis)) {
        sweeps.rim(step, row, row.first, row.end);
        continue;
      }
      row.sums = &sums[i * sums_per_row];
      if (is_inside) sweeps.rim(step, row, row.first - rim_z, row.first);
      sweeps.own(step, row);
      if (!is_inside) continue;
      sweeps.rim(step, row, row.end, row.end + rim_z);
      sweeps.layers(step, row);
    }
  }
}

/// As many as keep a march in the core's own cache. Where the rim would outweigh so few, a tile is
/// made large instead, and lives in the next cache.
int rows_in_tile(int radius, int length) {
  const int reach = slope_radius(radius);
  const int floats_per_cell = 8 * reach + 18;
  static const auto cache_floats = static_cast<int>(own_cache_bytes() / sizeof(float) * 2 / 3);
  const int fitting = cache_floats / (floats_per_cell * length) - 2 * reach;
  return fitting >= 3 * reach ? fitting : 32 * reach;
}

/// Threads take slabs of x, as they did when they first touched the arrays. Each slab starts with
/// two reaches of planes that complete nothing, so neighbours join thin ones and divide y instead.
void for_each_tile(const Exec& exec, const Step& step, Box box, const RowSweeps& sweeps) {
  box.low[z_axis] = round_down(box.low[z_axis], lanes);
  const int longest = step.has_y ? longest_row / 2 : longest_row;
  const int length = round_up(even_piece(box.size(z_axis), longest), widest_vector);
  const int most_rows = rows_in_tile(step.radius, length);
  const int threads = parallel_units();
  int joined = 1;
  while (threads % (2 * joined) == 0 && box.size(x_axis) * joined < 64 * threads &&
         box.size(y_axis) >= 64 * joined)
    joined *= 2;
  for_each(exec, "rtm::tilted::sweep", threads, [&](Index thread) {
    const FlushDenormals flush;
    Box own = slab_of_work(step, box, thread / joined, threads / joined);
    const auto part = static_cast<int>(thread % joined);
    own.low[y_axis] = box.low[y_axis] + box.size(y_axis) * part / joined;
    own.high[y_axis] = box.low[y_axis] + box.size(y_axis) * (part + 1) / joined;
    if (own.empty()) return;
    const int rows = even_piece(own.size(y_axis), most_rows);
    for (int y = own.low[y_axis]; y < own.high[y_axis]; y += rows) {
      for (int z = own.low[z_axis]; z < own.high[z_axis]; z += length) {
        const Box column{{own.low[x_axis], y, z}, {own.high[x_axis], y + rows, z + length}};
        march(step, intersection(own, column), sweeps);
      }
    }
  });
}

template <int Radius, Storage Format>
struct Tiles {
  static void run(const Exec& exec, const Step& step, const Box& box) {
    for_each_tile(
        exec, step, box,
        {step.has_y ? sweep_row_rim<Radius, Format, true> : sweep_row_rim<Radius, Format, false>,
         step.has_y ? sweep_row_own<Radius, Format, true> : sweep_row_own<Radius, Format, false>,
         add_layers<Radius>});
  }
};

}  // namespace

void sweep_tilted(const Exec& exec, const Step& step, const Box& box) {
  dispatch<Tiles>(exec, step, box);
}

}  // namespace lilliput::rtm
