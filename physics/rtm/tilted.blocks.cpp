// A TTI step in one pass over a GPU's memory. A block marches along x with a tile of (y, z) and a
// rim around it. At each plane, every thread finds its cells' slopes and fluxes. The flux along z
// goes to its neighbours by shuffles and that along y through shared memory; that along x is added
// to the sums of the planes before and after, which wait in registers until they are complete.
//
// So few threads fit that nothing else hides the wait for memory: a plane's work starts with the
// loads for its end and for the next plane. Shared memory holds two planes, so one barrier will do.
#include <algorithm>

#include "physics/rtm/look_ahead.hpp"
#include "physics/rtm/quad_lanes.hpp"
#include "physics/rtm/tilted.hpp"
#include "platforms/machine.hpp"

namespace lilliput::rtm {
namespace {

using Real = QuadLanes::Real;

/// Its loads stay before a barrier. The compiler would move those of constants down to their use.
struct Early : QuadLanes {
  LILLIPUT_INLINE static Real load(const float* values) {
    return load_in_order(reinterpret_cast<const Real*>(values));
  }
  LILLIPUT_INLINE static Codes load_codes(const std::int16_t* codes) {
    return load_in_order(reinterpret_cast<const Codes*>(codes));
  }
};

/// A block's share of the box. Its threads form `rows` of `quads`, rim included. Requests to the
/// second-level cache bound the kernel, so where it can, a row owns exactly one cache line.
template <int Reach, bool HasY>
struct Tile {
  static constexpr int quads = !HasY ? warp::size : Reach <= 4 ? 10 : 8;
  static constexpr int rows_per_warp = warp::size / quads;
  static constexpr int threads = (HasY ? 8 : 1) * warp::size;
  static constexpr int rows = threads / warp::size * rows_per_warp;
  static constexpr int at_once = HasY ? 1 : 8;  ///< on a multiprocessor
  static constexpr int rim_rows = HasY ? Reach : 0;
  static constexpr int rim_quads = divide_up(Reach, QuadLanes::count);
  static constexpr int size_y = rows - 2 * rim_rows;
  static constexpr int size_z = (quads - 2 * rim_quads) * QuadLanes::count;

  static constexpr bool keeps_friction = rim_quads == 1;  ///< else there is no room

  /// What the threads show each other of p and q, for even and for odd planes. The fields reach
  /// another rim further along y, and one quad further along z.
  struct Shared {
    static constexpr int pitch = quads + 2;
    Real fields[2][2][(rows + 2 * rim_rows) * pitch];
    Real fluxes[2][2][threads];
    Real friction[keeps_friction ? threads : 1];  ///< each thread's own, for want of registers

    LILLIPUT_INLINE static int place(int row, int quad) {
      return (rim_rows + row) * pitch + 1 + quad;
    }
  };

  /// A thread's place among the rows of quads. A warp's spare lanes repeat the last of the others.
  LILLIPUT_INLINE static int slot(Block block) {
    constexpr int busy = rows_per_warp * quads;
    return block.warp() * busy + min(block.lane(), busy - 1);
  }

  LILLIPUT_INLINE static int first_z(const Box& box) { return box.low[z_axis] / size_z * size_z; }
  LILLIPUT_INLINE static int along_z(const Box& box) {
    return divide_up(box.high[z_axis] - first_z(box), size_z);
  }
  LILLIPUT_INLINE static int count(const Box& box) {
    return divide_up(box.size(y_axis), size_y) * along_z(box);
  }

  /// The planes for each block with which the last one ends soonest. Each starts with two reaches
  /// of planes that complete nothing.
  static int best_stretch(const Box& box) {
    constexpr int longest = 192;  // so that the slower blocks, with layers, even out
    const int length = box.size(x_axis);
    const auto duration = [&](int stretch) {
      return divide_up(count(box) * divide_up(length, stretch), at_once * parallel_units()) *
             (stretch + 2 * Reach + 2);
    };
    int best = 1;
    for (int stretch = 2; stretch <= std::min(length, longest); ++stretch) {
      if (duration(stretch) < duration(best)) best = stretch;
    }
    return best;
  }

  LILLIPUT_INLINE Tile(const Box& box, int stretch, int block)
      : first_x(box.low[x_axis] + block / count(box) * stretch),
        end_x(min(first_x + stretch, box.high[x_axis])),
        rim_y(box.low[y_axis] + block % count(box) / along_z(box) * size_y - rim_rows),
        rim_z(first_z(box) + block % along_z(box) * size_z - rim_quads * QuadLanes::count) {}

  /// On the first plane. Cells too far beyond the box to matter are moved back inside the arrays.
  [[nodiscard]] LILLIPUT_INLINE Cell cell(const Layout& layout, const Box& box, int row,
                                          int quad) const {
    const int y = min(rim_y + row, box.high[y_axis] + 2 * rim_rows - 1);
    const int z =
        min(rim_z + quad * QuadLanes::count, box.high[z_axis] + rim_quads * QuadLanes::count);
    return {first_x - Reach, y, z, layout.offset(first_x - Reach, y, z)};
  }

  int first_x;
  int end_x;
  int rim_y;
  int rim_z;
};

/// One thread's march. Field 0 is p, whose sums make -H p; field 1 is q, whose sums make V q.
template <int Radius, Storage Format, bool HasY>
class Marcher {
 public:
  static constexpr int reach = slope_radius(Radius);
  using Part = Tile<reach, HasY>;
  using Shared = typename Part::Shared;

  LILLIPUT_INLINE Marcher(const Step& step, const Box& box, const Part& tile, Block block,
                          Shared& shared)
      : step_(step),
        tile_(tile),
        block_(block),
        slot_(Part::slot(block)),
        shared_(shared),
        cell_(tile.cell(step.layout, box, row(), quad())),
        owns_(row() >= Part::rim_rows && row() < Part::rows - Part::rim_rows &&
              quad() >= Part::rim_quads && quad() < Part::quads - Part::rim_quads &&
              cell_.y < box.high[y_axis] && cell_.z < box.high[z_axis] &&
              cell_.z + QuadLanes::count > box.low[z_axis]) {
    take_errand(box);
    if (Part::keeps_friction && owns_)
      shared.friction[slot_] = Here(step, cell_).friction_in_plane();
    queues_[0].template prime<QuadLanes>(step.p + cell_.at, step.layout.plane);
    queues_[1].template prime<QuadLanes>(step.q + cell_.at, step.layout.plane);
    load_fields(cell_);
    load_axis(cell_);
    show_fields(cell_.x & 1);
    decode_axis();
  }

  LILLIPUT_INLINE void march() {
    for (; cell_.x < tile_.end_x + reach; cell_ = along_x(1)) {
      const int parity = cell_.x & 1;
      const bool is_inside = owns_ && cell_.x >= tile_.first_x && cell_.x < tile_.end_x;
      const bool completes = owns_ && cell_.x - reach >= tile_.first_x;
      const Cell next = along_x(cell_.x + 1 < tile_.end_x + reach ? 1 : 0);
      const Cell behind = along_x(-reach);
      if (completes) coupling_.read(step_, behind);
      load_fields(next);
      load_axis(next);
      block_.sync();

      // The speed is very sensitive to this order, and to any register that spills.
      if constexpr (HasY) add_fluxes_along_y(1 - parity);
      add_fluxes<0>(parity);
      add_fluxes<1>(parity);
      if (is_inside && lies_in_any_layer()) add_layers(parity);
      if (completes) {
        const Here there(step_, behind);
        there.couple(coupling_,
                     Part::keeps_friction ? shared_.friction[slot_] : there.friction_in_plane(),
                     queues_[0].values[0], queues_[1].values[0], Real(0.0F) - sums_[0].complete(),
                     sums_[1].complete());
      }
      show_fields(1 - parity);
      decode_axis();
    }
  }

 private:
  using Here = Update<Early, Radius, Format>;

  [[nodiscard]] LILLIPUT_INLINE int row() const { return slot_ / Part::quads; }
  [[nodiscard]] LILLIPUT_INLINE int quad() const { return slot_ % Part::quads; }
  [[nodiscard]] LILLIPUT_INLINE Cell along_x(int planes) const {
    return {cell_.x + planes, cell_.y, cell_.z, cell_.at + planes * step_.layout.plane};
  }

  /// The first and the last threads also fetch a quad each from beyond the rim.
  LILLIPUT_INLINE void take_errand(const Box& box) {
    const int beside = slot_ - (Part::quads - 2) * Part::rows;
    int far_row = row() + (row() < Part::rim_rows ? 0 : Part::rows) - Part::rim_rows;
    int far_quad = quad();
    if (beside >= 0) {
      far_row = beside / 2;
      far_quad = beside % 2 == 0 ? -1 : Part::quads;
    } else if (row() >= 2 * Part::rim_rows) {
      return;
    }
    errand_place_ = Shared::place(far_row, far_quad);
    errand_offset_ =
        static_cast<int>(tile_.cell(step_.layout, box, far_row, far_quad).at - cell_.at);
  }

  LILLIPUT_INLINE void load_fields(const Cell& cell) {
    LILLIPUT_UNROLL
    for (int f = 0; f < 2; ++f) {
      const float* const field = (f == 0 ? step_.p : step_.q) + cell.at;
      heads_[f] = Early::load(field + reach * step_.layout.plane);
      if (errand_place_ >= 0) fetched_[f] = Early::load(field + errand_offset_);
    }
  }

  LILLIPUT_INLINE void load_axis(const Cell& cell) {
    LILLIPUT_UNROLL
    for (int axis = 0; axis < 3; axis += HasY ? 1 : 2)
      axis_[axis].template read<false>(step_.medium.axis[axis], cell.at);
  }

  /// Before the next loads are issued, or it would wait for those too.
  LILLIPUT_INLINE void decode_axis() {
    LILLIPUT_UNROLL
    for (int axis = 0; axis < 3; axis += HasY ? 1 : 2)
      n_[axis] = axis_[axis].decoded(step_.medium, step_.medium.axis[axis]);
  }

  LILLIPUT_INLINE void show_fields(int parity) {
    LILLIPUT_UNROLL
    for (int f = 0; f < 2; ++f) {
      queues_[f].push(heads_[f]);
      shared_.fields[parity][f][Shared::place(row(), quad())] = queues_[f].centre();
      if (errand_place_ >= 0) shared_.fields[parity][f][errand_place_] = fetched_[f];
    }
  }

  template <int F>
  LILLIPUT_INLINE void add_fluxes(int parity) {
    constexpr int far = F == 0 ? Radius : reach;
    const auto along_z = line_along_z<F, far>(parity);
    Real slope = n_[x_axis] * queues_[F].first_difference(step_.slope[x_axis]) +
                 n_[z_axis] * along_z.template first_difference<reach>(step_.slope[z_axis]);
    Real laplacian(0.0F);
    if constexpr (F == 0) {
      laplacian = queues_[F].second_difference(step_.second[x_axis]) +
                  along_z.second_difference(step_.second[z_axis]);
    }
    if constexpr (HasY) {
      const auto along_y = line_along_y<F, far>(parity);
      slope += n_[y_axis] * along_y.template first_difference<reach>(step_.slope[y_axis]);
      if constexpr (F == 0) laplacian += along_y.second_difference(step_.second[y_axis]);
      shared_.fluxes[parity][F][slot_] = n_[y_axis] * slope;
    }
    sums_[F].advance(n_[x_axis] * slope, step_.slope[x_axis]);
    sums_[F].current() += derivative_by_shuffles(n_[z_axis] * slope) - laplacian;
    if constexpr (F == 0)
      sums_[F].template subtract_far_terms<Radius>(queues_[F], step_.second[x_axis]);
  }

  /// Those of the plane before, which all threads have by now shown.
  LILLIPUT_INLINE void add_fluxes_along_y(int parity) {
    if (row() < reach || row() >= Part::rows - reach) return;
    LILLIPUT_UNROLL
    for (int f = 0; f < 2; ++f) {
      Line<Real, reach> line;
      LILLIPUT_UNROLL
      for (int k = -reach; k <= reach; ++k)
        line.values[reach + k] = shared_.fluxes[parity][f][slot_ + k * Part::quads];
      sums_[f].current() += line.first_difference(step_.slope[y_axis]);
    }
  }

  [[nodiscard]] LILLIPUT_INLINE bool lies_in_any_layer() const {
    return LayerMemory<x_axis>::holds(step_, cell_) || LayerMemory<y_axis>::holds(step_, cell_) ||
           LayerMemory<z_axis>::holds(step_, cell_);
  }

  LILLIPUT_INLINE void add_layers(int parity) {
    const Here here(step_, cell_);
    LookAhead<Format>{step_}.template for_layers<Layers::all>(along_x(1));
    Real terms(0.0F);
    if (LayerMemory<z_axis>::holds(step_, cell_))
      terms += here.template layer_term<z_axis>(line_along_z<0, Radius>(parity));
    if (HasY && LayerMemory<y_axis>::holds(step_, cell_))
      terms += here.template layer_term<y_axis>(line_along_y<0, Radius>(parity));
    if (LayerMemory<x_axis>::holds(step_, cell_)) {
      terms +=
          here.template layer_term<x_axis>(here.template line<x_axis>(FieldAt<QuadLanes>{step_.p}));
    }
    sums_[0].current() = sums_[0].current() - terms;
  }

  /// Rows in the rim need no Laplacian, and read others in place of those that are missing.
  template <int F, int Far>
  [[nodiscard]] LILLIPUT_INLINE Line<Real, Far> line_along_y(int parity) const {
    Line<Real, Far> line;
    LILLIPUT_UNROLL
    for (int k = -Far; k <= Far; ++k) {
      const int from = k >= -reach && k <= reach
                           ? row()
                           : min(max(row(), +Part::rim_rows), Part::rows - Part::rim_rows - 1);
      line.values[Far + k] =
          k == 0 ? queues_[F].centre() : shared_.fields[parity][F][Shared::place(from + k, quad())];
    }
    return line;
  }

  template <int F, int Far>
  [[nodiscard]] LILLIPUT_INLINE Line<Real, Far> line_along_z(int parity) const {
    constexpr int side = divide_up(Far, QuadLanes::count);
    Real aligned[2 * side + 1];
    LILLIPUT_UNROLL
    for (int k = -side; k <= side; ++k) {
      const int from = k >= -1 && k <= 1 ? quad() + k : min(max(quad() + k, -1), +Part::quads);
      aligned[side + k] =
          k == 0 ? queues_[F].centre() : shared_.fields[parity][F][Shared::place(row(), from)];
    }
    return Update<QuadLanes, Far, Format>::cut_line(aligned);
  }

  [[nodiscard]] LILLIPUT_INLINE Real derivative_by_shuffles(const Real& flux) const {
    constexpr int side = Part::rim_quads;
    Real aligned[2 * side + 1];
    LILLIPUT_UNROLL
    for (int k = -side; k <= side; ++k)
      aligned[side + k] = k == 0 ? flux : warp::shuffle(flux, warp::lane() + k);
    return Update<QuadLanes, reach, Format>::cut_line(aligned).first_difference(
        step_.slope[z_axis]);
  }

  const Step& step_;
  Part tile_;
  Block block_;
  int slot_;
  Shared& shared_;
  Cell cell_;
  bool owns_;
  int errand_place_ = -1;  ///< in shared memory
  int errand_offset_ = 0;  ///< from the thread's own cell
  Line<Real, reach> queues_[2];
  Pending<Real, reach> sums_[2];
  Real heads_[2];
  Real fetched_[2];
  Stored<Early, axis_storage<Format>> axis_[3];  ///< of the next plane
  Real n_[3];
  Coupling<Early, Format> coupling_;
};

template <int Radius, Storage Format>
struct Marches {
  template <bool HasY>
  static void launch(const Exec& exec, const Step& step, const Box& box) {
    using Thread = Marcher<Radius, Format, HasY>;
    using Part = typename Thread::Part;
    const int stretch = Part::best_stretch(box);
    for_each_block<Part::threads, Part::at_once, typename Part::Shared>(
        exec, "rtm::tilted::sweep", Part::count(box) * divide_up(box.size(x_axis), stretch),
        KOKKOS_LAMBDA(Block block, typename Part::Shared & shared) {
          const Box cells = HasY ? box : step.narrowed(box);
          const Part tile(cells, stretch, block.index);
          if (HasY || tile.first_x < tile.end_x) Thread(step, cells, tile, block, shared).march();
        });
  }

  static void run(const Exec& exec, const Step& step, const Box& box) {
    step.has_y ? launch<true>(exec, step, box) : launch<false>(exec, step, box);
  }
};

}  // namespace

void sweep_tilted(const Exec& exec, const Step& step, const Box& box) {
  dispatch<Marches>(exec, step, box);
}

}  // namespace lilliput::rtm
