// A TTI step in one pass over a GPU's memory. A block marches along x with a tile of (y, z) and a
// rim around it. At each plane, every thread finds its cells' slopes and fluxes. The flux along z
// goes to its neighbours by shuffles and that along y through shared memory; that along x is added
// to the sums of the planes before and after, which wait in registers until they are complete.
//
// So few threads fit that nothing else hides the wait for memory: each load is made a plane early.
#include <algorithm>

#include "physics/rtm/look_ahead.hpp"
#include "physics/rtm/quad_lanes.hpp"
#include "platforms/machine.hpp"

namespace lilliput::rtm {
namespace {

using Real = QuadLanes::Real;

constexpr int rows = 32;
constexpr int quads = 8;
constexpr int threads = rows * quads;

/// Each stretch of x starts with two radii of planes that complete nothing.
constexpr int longest_stretch = 128;

/// The sums for the planes from `Radius` before the current one to as many after it.
template <int Radius>
struct Pending {
  Real sums[2 * Radius + 1] = {};

  /// Moves on by a plane, and adds what that plane's flux gives to d/dx at the others.
  LILLIPUT_INLINE void advance(const Real& flux, const float* weights) {
    LILLIPUT_UNROLL
    for (int k = Radius; k > 0; --k)
      sums[Radius - k] = sums[Radius - k + 1] + Real(weights[k]) * flux;
    sums[Radius] = sums[Radius + 1];
    LILLIPUT_UNROLL
    for (int k = 1; k < Radius; ++k)
      sums[Radius + k] = sums[Radius + k + 1] - Real(weights[k]) * flux;
    sums[2 * Radius] = Real(-weights[Radius]) * flux;
  }

  LILLIPUT_INLINE Real& current() { return sums[Radius]; }
  [[nodiscard]] LILLIPUT_INLINE Real complete() const { return sums[0]; }
};

/// What the threads of a block show each other of the current plane, for p and for q.
template <int Radius>
struct Exchanged {
  /// A field's rows, with a radius more at each end, and then the two quads beside each row.
  static constexpr int first_own = Radius * quads;
  static constexpr int first_beside = (rows + 2 * Radius) * quads;

  Real fields[2][first_beside + 2 * rows];
  Real fluxes[2][threads];
};

/// A block's share of the box.
template <int Radius>
struct Tile {
  static constexpr int size_y = rows - 2 * Radius;
  static constexpr int size_z = (quads - 2) * QuadLanes::count;

  LILLIPUT_INLINE static int count(const Box& box) {
    return divide_up(box.size(y_axis), size_y) * divide_up(box.size(z_axis), size_z);
  }

  LILLIPUT_INLINE Tile(const Box& box, int stretch, int block)
      : first_x(box.low[x_axis] + block / count(box) * stretch),
        end_x(min(first_x + stretch, box.high[x_axis])),
        rim_y(box.low[y_axis] + block % count(box) / divide_up(box.size(z_axis), size_z) * size_y -
              Radius),
        rim_z(box.low[z_axis] + block % divide_up(box.size(z_axis), size_z) * size_z -
              QuadLanes::count) {}

  /// On the first plane. Cells too far beyond the box to matter are moved back inside the arrays.
  [[nodiscard]] LILLIPUT_INLINE Cell cell(const Layout& layout, const Box& box, int row,
                                          int quad) const {
    const int y = min(rim_y + row, box.high[y_axis] + 2 * Radius - 1);
    const int z = min(rim_z + quad * QuadLanes::count, box.high[z_axis] + QuadLanes::count);
    return {first_x - Radius, y, z, layout.offset(first_x - Radius, y, z)};
  }

  int first_x;
  int end_x;
  int rim_y;
  int rim_z;
};

/// One thread's march. Field 0 is p, whose sums make -H p; field 1 is q, whose sums make V q.
template <int Radius, bool Packed>
class Marcher {
 public:
  using Shared = Exchanged<Radius>;

  LILLIPUT_INLINE Marcher(const Step& step, const Box& box, const Tile<Radius>& tile, Block block,
                          Shared& shared)
      : step_(step),
        tile_(tile),
        block_(block),
        shared_(shared),
        cell_(tile.cell(step.layout, box, row(), quad())),
        owns_(row() >= Radius && row() < rows - Radius && quad() > 0 && quad() < quads - 1 &&
              cell_.y < box.high[y_axis] && cell_.z < box.high[z_axis]) {
    take_errand(box);
    queues_[0].prime(step.p + cell_.at, step.layout.plane);
    queues_[1].prime(step.q + cell_.at, step.layout.plane);
    load_fields(cell_);
    load_axis(cell_);
  }

  LILLIPUT_INLINE void march() {
    for (; cell_.x < tile_.end_x + Radius; cell_ = along_x(1)) {
      const bool goes_on = cell_.x + 1 < tile_.end_x + Radius;
      const bool is_inside = owns_ && cell_.x >= tile_.first_x && cell_.x < tile_.end_x;
      const bool completes = owns_ && cell_.x - Radius >= tile_.first_x;
      show_fields();
      if (goes_on) load_fields(along_x(1));
      if (completes) LookAhead<Packed>{step_}.for_coupling(along_x(-Radius).at);
      if (is_inside) LookAhead<Packed>{step_}.template for_layers<Layers::all>(along_x(1));
      block_.sync();

      add_fluxes<0>(is_inside);
      add_fluxes<1>(false);
      if (goes_on) load_axis(along_x(1));
      const Here behind(step_, along_x(-Radius));
      typename Here::Coupling coupling{};
      if (completes) coupling = behind.load_coupling(queues_[1].values[0]);
      block_.sync();

      if (is_inside) add_fluxes_along_y();
      if (completes) {
        behind.couple(coupling, queues_[0].values[0], Real(0.0F) - sums_[0].complete(),
                      sums_[1].complete());
      }
    }
  }

 private:
  using Here = Update<QuadLanes, Radius, Packed>;
  using Values = typename Here::Values;

  [[nodiscard]] LILLIPUT_INLINE int row() const { return block_.thread / quads; }
  [[nodiscard]] LILLIPUT_INLINE int quad() const { return block_.thread % quads; }
  [[nodiscard]] LILLIPUT_INLINE Cell along_x(int planes) const {
    return {cell_.x + planes, cell_.y, cell_.z, cell_.at + planes * step_.layout.plane};
  }

  /// The first and the last threads also fetch a quad each from beyond the rim.
  LILLIPUT_INLINE void take_errand(const Box& box) {
    const int beside = block_.thread - (threads - 2 * rows);
    Cell beyond = cell_;
    if (row() < 2 * Radius) {
      const int far_row = row() + (row() < Radius ? -Radius : rows - Radius);
      beyond = tile_.cell(step_.layout, box, far_row, quad());
      errand_place_ = Shared::first_own + far_row * quads + quad();
    } else if (beside >= 0) {
      beyond = tile_.cell(step_.layout, box, beside / 2, beside % 2 == 0 ? -1 : quads);
      errand_place_ = Shared::first_beside + beside;
    }
    errand_offset_ = static_cast<int>(beyond.at - cell_.at);
  }

  LILLIPUT_INLINE void load_fields(const Cell& cell) {
    LILLIPUT_UNROLL
    for (int f = 0; f < 2; ++f) {
      const float* const field = (f == 0 ? step_.p : step_.q) + cell.at;
      heads_[f] = QuadLanes::load(field + Radius * step_.layout.plane);
      fetched_[f] = errand_place_ >= 0 ? QuadLanes::load(field + errand_offset_) : Real(0.0F);
    }
  }

  LILLIPUT_INLINE void load_axis(const Cell& cell) {
    LILLIPUT_UNROLL
    for (int axis = 0; axis < 3; ++axis)
      n_[axis] = CoefficientAt<QuadLanes, Packed>{step_.medium, step_.medium.axis[axis]}(cell);
  }

  LILLIPUT_INLINE void show_fields() {
    LILLIPUT_UNROLL
    for (int f = 0; f < 2; ++f) {
      queues_[f].push(heads_[f]);
      shared_.fields[f][Shared::first_own + block_.thread] = queues_[f].centre();
      if (errand_place_ >= 0) shared_.fields[f][errand_place_] = fetched_[f];
    }
  }

  /// An axis at a time, as there are registers for one line only.
  template <int F>
  LILLIPUT_INLINE void add_fluxes(bool with_laplacian) {
    const Here here(step_, cell_);
    const Real* const centre = &shared_.fields[F][Shared::first_own + block_.thread];
    const Real* const beside = &shared_.fields[F][Shared::first_beside + 2 * row()];
    Real laplacian(0.0F);
    Real slope = n_[x_axis] * queues_[F].first_difference(step_.first[x_axis]);
    if (with_laplacian) laplacian = here.template curvature<x_axis>(queues_[F]);

    const Values along_y = column(centre);
    slope += n_[y_axis] * along_y.first_difference(step_.first[y_axis]);
    if (with_laplacian) laplacian += here.template curvature<y_axis>(along_y);

    const Real aligned[3] = {*(quad() == 0 ? beside : centre - 1), queues_[F].centre(),
                             *(quad() == quads - 1 ? beside + 1 : centre + 1)};
    const Values along_z = Here::cut_line(aligned);
    slope += n_[z_axis] * along_z.first_difference(step_.first[z_axis]);
    if (with_laplacian) laplacian += here.template curvature<z_axis>(along_z);

    shared_.fluxes[F][block_.thread] = n_[y_axis] * slope;
    sums_[F].advance(n_[x_axis] * slope, step_.first[x_axis]);
    sums_[F].current() += derivative_by_shuffles(n_[z_axis] * slope) - laplacian;
  }

  LILLIPUT_INLINE void add_fluxes_along_y() {
    LILLIPUT_UNROLL
    for (int f = 0; f < 2; ++f)
      sums_[f].current() +=
          column(&shared_.fluxes[f][block_.thread]).first_difference(step_.first[y_axis]);
  }

  [[nodiscard]] LILLIPUT_INLINE Real derivative_by_shuffles(const Real& flux) const {
    const Real aligned[3] = {warp::shuffle(flux, warp::lane() - 1), flux,
                             warp::shuffle(flux, warp::lane() + 1)};
    return Here::cut_line(aligned).first_difference(step_.first[z_axis]);
  }

  LILLIPUT_INLINE static Values column(const Real* centre) {
    Values line;
    LILLIPUT_UNROLL
    for (int k = -Radius; k <= Radius; ++k) line.values[Radius + k] = centre[Index{k} * quads];
    return line;
  }

  const Step& step_;
  Tile<Radius> tile_;
  Block block_;
  Shared& shared_;
  Cell cell_;
  bool owns_;
  int errand_place_ = -1;  ///< in shared memory
  int errand_offset_ = 0;  ///< from the thread's own cell
  Queue<Radius> queues_[2];
  Pending<Radius> sums_[2];
  Real heads_[2];
  Real fetched_[2];
  Real n_[3];
};

template <int Radius, bool Packed>
void launch(const Exec& exec, const Step& step, const Box& box) {
  const int tiles = Tile<Radius>::count(box);
  const int length = box.size(x_axis);
  const int stretches =
      std::max(divide_up(2 * parallel_units(), tiles), divide_up(length, longest_stretch));
  const int stretch = std::max(divide_up(length, stretches), 2 * Radius);
  for_each_block<threads, 1, Exchanged<Radius>>(
      exec, "rtm::tilted::sweep", tiles * divide_up(length, stretch),
      KOKKOS_LAMBDA(Block block, Exchanged<Radius> & shared) {
        Marcher<Radius, Packed>(step, box, {box, stretch, block.index}, block, shared).march();
      });
}

}  // namespace

void sweep_tilted_in_one_pass(const Exec& exec, const Step& step, const Box& box) {
  constexpr decltype(&launch<2, false>) launches[][2] = {{launch<2, false>, launch<2, true>},
                                                         {launch<3, false>, launch<3, true>},
                                                         {launch<4, false>, launch<4, true>}};
  launches[step.radius - min_radius][step.medium.packed ? 1 : 0](exec, step, box);
}

}  // namespace lilliput::rtm
