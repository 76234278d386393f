// Splines are computed for a pack of atoms at once. Each atom then meets the mesh in rows of four
// points along z.
#include "physics/md/mesh/stencils.hpp"

#include <numeric>
#include <utility>
#include <vector>

#include "physics/md/regions/territory.hpp"

namespace lilliput::md {
namespace {

Ints lane_numbers() {
  return Ints::generate([](int lane) { return lane; });
}

/// Takes sites to their fractions of the edges, in [0, 1], and their charges.
template <class Real>
class Locator {
 public:
  Locator(const Mesh<Real>& mesh, const Cell& cell) : sites_(mesh.atoms.sites) {
    const double unit = std::is_same_v<Real, float> ? 1 / cell.ticks_per_angstrom : 1;
    inverse_ = cell.inverse.stretched({unit, unit, unit});
  }

  /// Lanes that do not count get no charge. A slot with none is put where its cluster starts, so
  /// that an empty one reaches no planes of its own. Spreading and gathering must round alike, and
  /// so share one copy.
  __attribute__((noinline)) Row<Pack<Real>> points(Ints slots, Mask counts) const {
    using C = Pack<Coordinate<Real>>;
    const auto sites_at = [&](const Ints& where) {
      return rows_to_packs<Coordinate<Real>>([&](int lane) {
        return RowVector<Coordinate<Real>>::load(sites_[lane_in_memory(where, lane)]);
      });
    };
    const Row<C> sites = sites_at(slots);
    const auto charges = select(counts, bit_cast<Pack<Real>>(sites.w), Real(0));
    const Mask is_void = charges == Real(0);
    const Vec3<C> at =
        xyz(any(is_void) ? sites_at(select(is_void, slots & -cluster_size, slots)) : sites);
    const Vec3<Doubles> turns = inverse_.combine(at.template as<Doubles>());
    return {fraction(turns.x), fraction(turns.y), fraction(turns.z), charges};
  }

 private:
  static Pack<Real> fraction(Doubles turns) {
    return max(Pack<Real>(turns - Doubles(floor(Pack<Real>(turns)))), Pack<Real>(0));
  }

  const Site<Real>* sites_;
  Lattice<double> inverse_{};
};

template <int Width, class Real>
struct Stencils {
  using Axis = Spline<Width, Real, Pack<Real>, Ints>;
  Axis x, y, z;
  Ints starts;

  Stencils(const Mesh<Real>& mesh, const Padding& padding, const Row<Pack<Real>>& points)
      : x(points.x, mesh.size.x, mesh.order),
        y(points.y, mesh.size.y, mesh.order),
        z(points.z, mesh.size.z, mesh.order),
        starts(x.first * padding.plane + y.first * padding.row + z.first) {}
};

template <int Width, class Real>
LILLIPUT_HOT_LOOP void spread_loop(const Mesh<Real>& mesh, const Padding padding,
                                   const Row<Pack<Real>>& points, MeshWord<Real>* words) {
  using Four = RowVector<Real>;
  using Words = RowVector<MeshWord<Real>>;
  const Stencils<Width, Real> stencils(mesh, padding, points);
  const int order = Width == 4 ? 4 : mesh.order;
  const Pack<Real> charge = points.w * mesh.words_per_charge;
  for (int k = 0; k < Width; k += 4) {
    const Pack<Real>* z = stencils.z.weight + k;
    const PacksAsRows<Real> along_z({z[0] * charge, z[1] * charge, z[2] * charge, z[3] * charge});
    LILLIPUT_NO_UNROLL
    for (int lane = 0; lane < lanes; ++lane) {
      MeshWord<Real>* const corner = words + stencils.starts[lane] + k;
      Four rows[Width];
      for (int j = 0; j < Width; ++j)
        rows[j] = along_z[lane] * Four::all(stencils.y.weight[j][lane]);
      for (int i = 0; i < order; ++i) {
        const Four weight = Four::all(stencils.x.weight[i][lane]);
        for (int j = 0; j < order; ++j) {
          MeshWord<Real>* const row = corner + padding.start(i, j);
          (Words::load(row) + nearest_integers(rows[j] * weight)).store(row);
        }
      }
    }
  }
}

template <int Width, class Real>
LILLIPUT_HOT_LOOP Vec3<Pack<Real>> gather_loop(const Mesh<Real>& mesh, const Padding padding,
                                               const Lattice<Real>& inverse,
                                               const Row<Pack<Real>>& points,
                                               const Real* potential) {
  using Four = RowVector<Real>;
  const Stencils<Width, Real> stencils(mesh, padding, points);
  const int order = Width == 4 ? 4 : mesh.order;
  Vec3<Pack<Real>> slopes{};
  for (int k = 0; k < Width; k += 4) {
    Vec3<Four> along_z[lanes];
    LILLIPUT_NO_UNROLL
    for (int lane = 0; lane < lanes; ++lane) {
      const Real* const corner = potential + stencils.starts[lane] + k;
      Vec3<Four> sum{};
      for (int j = 0; j < order; ++j) {
        Four level{};
        Four tilt{};
        for (int i = 0; i < order; ++i) {
          const Four row = Four::load(corner + padding.start(i, j));
          level = level + row * Four::all(stencils.x.weight[i][lane]);
          tilt = tilt + row * Four::all(stencils.x.slope[i][lane]);
        }
        const Four weight = Four::all(stencils.y.weight[j][lane]);
        sum += {tilt * weight, level * Four::all(stencils.y.slope[j][lane]), level * weight};
      }
      along_z[lane] = sum;
    }
    const auto weigh = [&](int axis, const Pack<Real>* z) {
      const auto at = rows_to_packs<Real>([&](int lane) { return along_z[lane][axis]; });
      return at.x * z[k] + at.y * z[k + 1] + at.z * z[k + 2] + at.w * z[k + 3];
    };
    slopes +=
        {weigh(0, stencils.z.weight), weigh(1, stencils.z.weight), weigh(2, stencils.z.slope)};
  }
  return mesh_force(inverse, mesh.size, slopes, points.w);
}

}  // namespace

template <class Real>
std::vector<int> clusters_by_plane(const Mesh<Real>& mesh, const Cell& cell, Range slots) {
  const int first = slots.first / cluster_size;
  const int count = slots.size() / cluster_size;
  std::vector<int> clusters(count);
  std::iota(clusters.begin(), clusters.end(), first);
  if (worker_count() == 1 || (cell.edges.bx == 0 && cell.edges.cx == 0)) return clusters;

  const Locator<Real> locator(mesh, cell);
  const int bands = divide_up(mesh.size.x, mesh.order);
  std::vector<int> band_of(round_up(count, lanes));
  for (int n = 0; n < count; n += lanes) {
    const Ints own = min(lane_numbers() + n, Ints(count - 1)) + first;
    const Pack<Real> x = locator.points(own * cluster_size, own >= 0).x;
    Ints(first_point<Real>(x, bands)).store(&band_of[n]);
  }
  std::vector<int> starts(bands + 1);
  for (int n = 0; n < count; ++n) ++starts[band_of[n] + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  for (int n = 0; n < count; ++n) clusters[starts[band_of[n]]++] = first + n;
  return clusters;
}

template <class Real>
void spread_patch(const Mesh<Real>& mesh, const Cell& cell, const int* clusters, int count,
                  int worker, Planes<Real>& planes) {
  // The lanes lie far apart. Neighbours would read words that the processor is still writing.
  constexpr int spacing = patch_slots / lanes;
  const Locator<Real> locator(mesh, cell);
  const Padding& padding = planes.padding();
  // By plane: whether a stencil starts there, which the patch has opened.
  thread_local std::vector<std::uint8_t> is_open;
  is_open.assign(mesh.size.x, 0);
  for (int first = 0; first < min(spacing, count * cluster_size); ++first) {
    const Ints places = lane_numbers() * spacing + first;
    const Ints slots = Ints::generate([&](int lane) {
      return clusters[min((lane * spacing + first) / cluster_size, count - 1)] * cluster_size +
             first % cluster_size;
    });
    const Row<Pack<Real>> points = locator.points(slots, places < count * cluster_size);
    const Ints starts(first_point<Real>(points.x, mesh.size.x));
    for (int lane = 0; lane < lanes; ++lane) {
      if (std::exchange(is_open[starts[lane]], 1) != 0) continue;
      for (int i = 0; i < mesh.order; ++i) planes.open(worker, starts[lane] + i);
    }
    with_width(mesh.order, [&](auto width) {
      spread_loop<decltype(width)::value>(mesh, padding, points, planes.words(worker));
    });
  }
}

template <class Real>
Vector gather_patch(const Mesh<Real>& mesh, const Cell& cell, Range slots,
                    const Planes<Real>& planes, int weight, Target<Real> target) {
  const Locator<Real> locator(mesh, cell);
  const auto inverse = cell.inverse.as<Real>();
  Vec3<Pack<Real>> net{};
  for (int first = slots.first; first < slots.end; first += lanes) {
    const Ints own = lane_numbers() + first;
    const Row<Pack<Real>> points = locator.points(min(own, Ints(slots.end - 1)), own < slots.end);
    with_width(mesh.order, [&](auto width) {
      const Vec3<Pack<Real>> force = gather_loop<decltype(width)::value>(
          mesh, planes.padding(), inverse, points, planes.potential());
      target.add([&](int lane) { return first + lane; }, force * Real(weight));
      net += force;
    });
  }
  return sum_of(net);
}

template std::vector<int> clusters_by_plane(const Mesh<float>&, const Cell&, Range);
template std::vector<int> clusters_by_plane(const Mesh<double>&, const Cell&, Range);
template void spread_patch(const Mesh<float>&, const Cell&, const int*, int, int, Planes<float>&);
template void spread_patch(const Mesh<double>&, const Cell&, const int*, int, int, Planes<double>&);
template Vector gather_patch(const Mesh<float>&, const Cell&, Range, const Planes<float>&, int,
                             Target<float>);
template Vector gather_patch(const Mesh<double>&, const Cell&, Range, const Planes<double>&, int,
                             Target<double>);

}  // namespace lilliput::md
