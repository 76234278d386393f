// A TTI step in one pass over a host's memory. A thread marches along x with a tile of (y, z), and
// finds the fluxes in it and in a rim around it. Those along y and z wait a plane, until their
// neighbours are there too. That along x is added to the sums of the planes before and after.
#include <algorithm>
#include <vector>

#include "core/launch.hpp"
#include "physics/rtm/cell_pack.hpp"
#include "physics/rtm/look_ahead.hpp"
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
  [[nodiscard]] Cell cell(int z) const { return {x, y, z, at + z}; }

  int x, y, first, end;
  Index at;
  RowOfFluxes* fluxes;
  const RowOfFluxes* fluxes_before;  ///< of the same row in the plane before
  Floats* sums;                      ///< for each pack, the unfinished ones of p and then of q
  bool completes;                    ///< whether the plane that it completes belongs to the tile
};

/// The work at one pack of cells. Field 0 is p, whose sums make -H p; 1 is q, whose sums make V q.
template <int Reach, Storage Format, bool HasY>
class Visit {
 public:
  LILLIPUT_INLINE Visit(const Step& step, const Row& row, int z)
      : step_(step), row_(row), cell_(row.cell(z)), place_(z - row.first + widest_vector) {
    if (starts_line(z)) {
      prefetch(step.p + cell_.at + Reach * step.layout.plane + ahead);
      prefetch(step.q + cell_.at + Reach * step.layout.plane + ahead);
      LookAhead<Format>{step}.template for_axis<HasY>(cell_.at + ahead);
    }
    LILLIPUT_UNROLL
    for (int axis = 0; axis < 3; axis += HasY ? 1 : 2)
      n_[axis] =
          value_of<CellPack, axis_storage<Format>>(step.medium, step.medium.axis[axis], cell_);
  }

  /// Returns that along x.
  LILLIPUT_INLINE Floats find_fluxes(int field) const {
    const Here here(step_, cell_);
    const FieldAt<CellPack> read{field == 0 ? step_.p : step_.q};
    Floats slope =
        n_[x_axis] * here.template line<x_axis>(read).first_difference(step_.slope[x_axis]) +
        n_[z_axis] * here.template line<z_axis>(read).first_difference(step_.slope[z_axis]);
    if constexpr (HasY) {
      slope += n_[y_axis] * here.template line<y_axis>(read).first_difference(step_.slope[y_axis]);
      (n_[y_axis] * slope).store(row_.fluxes->along_y[field] + place_);
    }
    (n_[z_axis] * slope).store(row_.fluxes->along_z[field] + place_);
    return n_[x_axis] * slope;
  }

  /// Returns the sum that this completes.
  LILLIPUT_INLINE Floats advance(int field, Floats* kept) const {
    const Floats flux = find_fluxes(field);
    Pending<Floats, Reach> pending;
    LILLIPUT_UNROLL
    for (int k = 0; k < 2 * Reach; ++k) pending.sums[k + 1] = kept[k];
    pending.current() += divergence_before(field);
    pending.advance(flux, step_.slope[x_axis]);
    LILLIPUT_UNROLL
    for (int k = 0; k < 2 * Reach; ++k) kept[k] = pending.sums[k + 1];
    return pending.complete();
  }

  LILLIPUT_INLINE void complete(Floats sum_of_p, Floats sum_of_q) const {
    const Cell cell{cell_.x - Reach, cell_.y, cell_.z, cell_.at - Reach * step_.layout.plane};
    if (starts_line(cell.z)) LookAhead<Format>{step_}.for_coupling(cell.at + ahead);
    const Here behind(step_, cell);
    Coupling<CellPack, Format> coupling;
    coupling.read(step_, cell);
    behind.couple(coupling, behind.friction_in_plane(), Floats::load(step_.p + cell.at),
                  Floats::load(step_.q + cell.at), -sum_of_p, sum_of_q);
  }

 private:
  using Here = Update<CellPack, Reach, Format>;
  static constexpr int ahead = 128;  ///< floats

  /// Of the fluxes along y and z in the plane before.
  [[nodiscard]] LILLIPUT_INLINE Floats divergence_before(int field) const {
    const Floats along_z =
        Here(step_, {0, 0, 0, place_})
            .template line<z_axis>(FieldAt<CellPack>{row_.fluxes_before->along_z[field]})
            .first_difference(step_.slope[z_axis]);
    if constexpr (!HasY) return along_z;
    Line<Floats, Reach> line;
    LILLIPUT_UNROLL
    for (int k = -Reach; k <= Reach; ++k)
      line.values[Reach + k] = Floats::load(row_.fluxes_before[k].along_y[field] + place_);
    return along_z + line.first_difference(step_.slope[y_axis]);
  }

  const Step& step_;
  const Row& row_;
  Cell cell_;
  int place_;  ///< in a row of fluxes
  Floats n_[3];
};

template <int Reach, Storage Format, bool HasY>
LILLIPUT_HOT_LOOP void sweep_row_rim(const Step& __restrict step, const Row& __restrict row,
                                     int first, int end) {
  for (int z = first; z < end; z += lanes) {
    const Visit<Reach, Format, HasY> visit(step, row, z);
    visit.find_fluxes(0);
    visit.find_fluxes(1);
  }
}

template <int Reach, Storage Format, bool HasY>
LILLIPUT_HOT_LOOP void sweep_row_own(const Step& __restrict step, const Row& __restrict row) {
  Floats* sums = row.sums;
  for (int z = row.first; z < row.end; z += lanes, sums += 4 * Reach) {
    const Visit<Reach, Format, HasY> visit(step, row, z);
    const Floats sum_of_p = visit.advance(0, sums);
    const Floats sum_of_q = visit.advance(1, sums + 2 * Reach);
    if (row.completes) visit.complete(sum_of_p, sum_of_q);
  }
}

/// A loop of its own, for want of registers.
template <int Radius, Layers Possible>
LILLIPUT_HOT_LOOP void sweep_row_laplacian(const Step& __restrict step, const Row& __restrict row) {
  constexpr int reach = slope_radius(Radius);
  Floats* sum = row.sums + reach - 1;
  for (int z = row.first; z < row.end; z += lanes, sum += 4 * reach) {
    if (starts_line(z)) {
      prefetch(step.p + row.at + z + Radius * step.layout.plane + step.layout.row);
      LookAhead<Storage::floats>{step}.template for_layers<Possible>(
          {row.x, row.y + (step.has_y ? 1 : 0), z, 0});
    }
    const Update<CellPack, Radius, Storage::floats, Possible> here(step, row.cell(z));
    *sum -= here.laplacian(here.template line<x_axis>(FieldAt<CellPack>{step.p}));
  }
}

struct RowSweeps {
  void (*rim)(const Step&, const Row&, int, int);
  void (*own)(const Step&, const Row&);
  void (*inner_laplacian)(const Step&, const Row&);  ///< where layers lie only at a row's ends
  void (*outer_laplacian)(const Step&, const Row&);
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
      const bool is_outer = LayerMemory<x_axis>::holds(step, row.cell(0)) ||
                            LayerMemory<y_axis>::holds(step, row.cell(0));
      (is_outer ? sweeps.outer_laplacian : sweeps.inner_laplacian)(step, row);
    }
  }
}

/// As many as keep a march in the core's own cache. Where the rim would outweigh so few, a tile is
/// made large instead, and lives in the next cache.
int rows_in_tile(int radius, int length) {
  const int reach = slope_radius(radius);
  const int floats_per_cell = 2 * radius + 6 * reach + 20;
  static const auto cache_floats = static_cast<int>(own_cache_bytes() / sizeof(float) * 2 / 3);
  const int fitting = cache_floats / (floats_per_cell * length) - 2 * reach;
  return fitting >= 3 * reach ? fitting : 16 * reach;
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
    Box own = slab_of_work(step, box, thread / joined, threads / joined, 0.15);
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
    constexpr int reach = slope_radius(Radius);
    for_each_tile(
        exec, step, box,
        {step.has_y ? sweep_row_rim<reach, Format, true> : sweep_row_rim<reach, Format, false>,
         step.has_y ? sweep_row_own<reach, Format, true> : sweep_row_own<reach, Format, false>,
         sweep_row_laplacian<Radius, Layers::across_z>, sweep_row_laplacian<Radius, Layers::all>});
  }
};

}  // namespace

void sweep_tilted(const Exec& exec, const Step& step, const Box& box) {
  dispatch<Tiles>(exec, step, box);
}

}  // namespace lilliput::rtm
