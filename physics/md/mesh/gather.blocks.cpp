// `Width` lanes share an atom, one for each point along z, so that they touch adjacent words.
#include "physics/md/mesh/mesh.hpp"

#include "physics/md/device/warp_sums.hpp"

namespace lilliput::md {
namespace {

constexpr int block_size = 128;

/// The points that one lane handles: `order` x `order` of them, at one z.
template <int Width, class Real>
struct Stencil {
  using Axis = Spline<Width, Real, Real, int>;
  Axis x, y;
  Real z_weight = 0, z_slope = 0;
  int z;

  LILLIPUT_INLINE Stencil(const Mesh<Real>& mesh, const Row<Real>& point, int lane)
      : x(point.x, mesh.size.x, mesh.order), y(point.y, mesh.size.y, mesh.order) {
    const Axis along(point.z, mesh.size.z, mesh.order);
    z = wrapped(along.first + min(lane, mesh.order - 1), mesh.size.z);
    z_weight = pick(along.weight, lane);
    z_slope = pick(along.slope, lane);
  }

  template <class Visit>
  LILLIPUT_INLINE void for_each_point(const Mesh<Real>& mesh, const Visit& visit) const {
    LILLIPUT_UNROLL
    for (int i = 0; i < Width; ++i) {
      const int plane = wrapped(x.first + i, mesh.size.x) * mesh.size.y * mesh.size.z + z;
      LILLIPUT_UNROLL
      for (int j = 0; j < Width; ++j) {
        if (Width > 4 && max(i, j) >= mesh.order) continue;
        visit(i, j, plane + wrapped(y.first + j, mesh.size.y) * mesh.size.z);
      }
    }
  }
};

template <class Real>
struct WarpTotals {
  Real of[block_size / warp::size][4];
};

template <class Real>
LILLIPUT_INLINE void add_net_force(Control& control, Block block, WarpTotals<Real>& totals,
                                   const Vec3<Real>& force) {
  const Vec3<Real> total = warp::sum(force);
  if (block.lane() < 3) totals.of[block.warp()][block.lane()] = total[block.lane()];
  block.sync();
  if (block.thread >= 3) return;
  Real sum = 0;
  for (const auto& of_warp : totals.of) sum += of_warp[block.thread];
  FixedForce<Real>::add(reinterpret_cast<std::int64_t*>(&control.net_mesh_force) + block.thread,
                        sum);
}

template <int Width, class Real>
void launch(const Exec& exec, const Mesh<Real>& mesh, Control* control) {
  for_each_block<block_size, Width == 4 ? 8 : 2, WarpTotals<Real>>(
      exec, "md::mesh::gather", divide_up(mesh.atoms.count, block_size / Width),
      KOKKOS_LAMBDA(Block block, WarpTotals<Real> & totals) {
        // Threads left over get the atom after the last, which has no charge.
        const int atom =
            min(block.index * (block_size / Width) + block.thread / Width, mesh.atoms.count);
        const Row<Real> point = mesh.atoms.mesh_points[atom];
        const Stencil<Width, Real> stencil(mesh, point, block.thread % Width);
        Real level[Width] = {};
        Real tilt[Width] = {};
        stencil.for_each_point(mesh, [&](int i, int j, int index) {
          const Real potential = mesh.grid[index];
          level[j] += potential * stencil.x.weight[i];
          tilt[j] += potential * stencil.x.slope[i];
        });
        Vec3<Real> slopes{};
        LILLIPUT_UNROLL
        for (int j = 0; j < Width; ++j) {
          const Real weight = stencil.y.weight[j];
          slopes += {tilt[j] * weight, level[j] * stencil.y.slope[j], level[j] * weight};
        }
        slopes = times(slopes, {stencil.z_weight, stencil.z_weight, stencil.z_slope});
        const Vec3<Real> part =
            mesh_force(control->cell.inverse.as<Real>(), mesh.size, slopes, point.w);
        const Vec3<Real> force = warp::sum<Width>(part);
        if (block.thread % Width == 0) mesh.atoms.mesh_forces[atom] = force.with(0);
        add_net_force(*control, block, totals, part);
      });
}

}  // namespace

template <class Real>
void gather_forces(const Exec& exec, const Mesh<Real>& mesh, Control* control) {
  with_width(mesh.order, [&](auto width) { launch<decltype(width)::value>(exec, mesh, control); });
}

template void gather_forces(const Exec&, const Mesh<float>&, Control*);
template void gather_forces(const Exec&, const Mesh<double>&, Control*);

}  // namespace lilliput::md
