// Splines are computed for a pack of atoms at once. Each atom then meets the mesh in rows of four
// points along z. The grids here are padded at their upper faces, so that no index wraps round.
#include <algorithm>
#include <vector>

#include "physics/md/device/private_sums.hpp"
#include "physics/md/mesh/planes.hpp"

namespace lilliput::md {
namespace {

struct Padding {
  int width;
  int row, plane;  ///< the strides
  int planes;

  template <class Real>
  explicit Padding(const Mesh<Real>& mesh)
      : width(mesh.order == 4 ? 4 : 8),
        row(mesh.size.z + width),
        plane(row * (mesh.size.y + width - 1)),
        planes(mesh.size.x + width - 1) {}

  Index start(Index x, int y) const { return x * plane + Index{y} * row; }
};

template <class Real>
struct Grids {
  struct Private {
    std::vector<MeshWord<Real>> words;
    std::vector<int> touched;  ///< by plane: whether a stencil starts there
  };

  explicit Grids(const Mesh<Real>& mesh)
      : padding(mesh), charges(worker_count()), potential(padding.start(padding.planes, 0)) {}

  Padding padding;
  std::vector<Private> charges;  ///< by worker
  std::vector<Real> potential;
};

/// The lanes of a pack lie this many slots apart. Neighbours would read words that the processor
/// is still writing.
constexpr int lane_spacing = 16;
constexpr int slots_per_block = lane_spacing * lanes;

template <int Width, class Real>
struct Stencils {
  using Axis = Spline<Width, Real, Pack<Real>, Ints>;
  int atoms[lanes];
  Row<Pack<Real>> points;
  Axis x, y, z;
  Ints starts;

  Stencils(const Mesh<Real>& mesh, const Padding& padding, int first_slot, int slots)
      : points(load(mesh, first_slot, slots)),
        x(points.x, mesh.size.x, mesh.order),
        y(points.y, mesh.size.y, mesh.order),
        z(points.z, mesh.size.z, mesh.order),
        starts(x.first * padding.plane + y.first * padding.row + z.first) {}

 private:
  Row<Pack<Real>> load(const Mesh<Real>& mesh, int first_slot, int slots) {
    LILLIPUT_NO_UNROLL
    for (int lane = 0; lane < lanes; ++lane) {
      const int slot = first_slot + lane * lane_spacing;
      atoms[lane] = slot < slots ? mesh.slot_atoms[slot] : mesh.atoms.count;
      __builtin_prefetch(mesh.atoms.mesh_points + mesh.slot_atoms[min(slot + 1, slots)]);
    }
    return rows_to_packs<Real>(
        [&](int lane) { return RowVector<Real>::load(mesh.atoms.mesh_points[atoms[lane]]); });
  }
};

template <int Width, class Real>
LILLIPUT_HOT_LOOP void spread_loop(const Mesh<Real>& mesh, const Padding padding, int first_slot,
                                   int slots, MeshWord<Real>* words, int* touched) {
  using Four = RowVector<Real>;
  using Words = RowVector<MeshWord<Real>>;
  const Stencils<Width, Real> stencils(mesh, padding, first_slot, slots);
  const int order = Width == 4 ? 4 : mesh.order;
  const Pack<Real> charge = stencils.points.w * mesh.words_per_charge;
  for (int k = 0; k < Width; k += 4) {
    const Pack<Real>* z = stencils.z.weight + k;
    const PacksAsRows<Real> along_z({z[0] * charge, z[1] * charge, z[2] * charge, z[3] * charge});
    LILLIPUT_NO_UNROLL
    for (int lane = 0; lane < lanes; ++lane) {
      touched[stencils.x.first[lane]] = 1;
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

/// Gives the sum of the forces.
template <int Width, class Real>
LILLIPUT_HOT_LOOP Vec3<Pack<Real>> gather_loop(const Mesh<Real>& mesh, const Padding padding,
                                               const Lattice<Real>& inverse, int first_slot,
                                               int slots, const Real* potential) {
  using Four = RowVector<Real>;
  const Stencils<Width, Real> stencils(mesh, padding, first_slot, slots);
  for (const int atom : stencils.atoms) __builtin_prefetch(mesh.atoms.mesh_forces + atom, 1);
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
  const auto force = mesh_force(inverse, mesh.size, slopes, stencils.points.w);
  const PacksAsRows<Real> rows(force.with(Real(0)));
  for (int lane = 0; lane < lanes; ++lane) {
    const int atom = stencils.atoms[lane];
    if (atom < mesh.atoms.count) rows[lane].store(mesh.atoms.mesh_forces[atom]);
  }
  return force;
}

/// Calls `work(worker, first slot)` for each block of slots.
template <class Work>
void for_each_slot_block(const Exec& exec, const char* label, int slots, const Work& work) {
  const int workers = worker_count();
  const int blocks = divide_up(slots, slots_per_block);
  for_each(exec, label, workers, [&](int worker) {
    const int end = share_start(blocks, worker + 1, workers);
    for (int block = share_start(blocks, worker, workers); block < end; ++block) {
      work(worker, block * slots_per_block);
    }
  });
}

/// Adds a padded plane to an unpadded one, and clears it.
template <class Word>
void fold_plane(const Padding& padding, const Vec3<int> size, Word* from, Word* to) {
  for (int y = 0; y < size.y + padding.width - 1; ++y) {
    const Word* __restrict const source = from + padding.start(0, y);
    Word* __restrict const target = to + Index{y % size.y} * size.z;
    for (int z = 0; z < size.z; ++z) target[z] += source[z];
    for (int z = 0; z < padding.width; ++z) target[z] += source[size.z + z];
  }
  std::fill_n(from, padding.plane, 0);
}

template <class Real>
void merge_plane(const Mesh<Real>& mesh, Grids<Real>& grids, int x) {
  const Padding& padding = grids.padding;
  // With the plane's padding: the transforms take it along, and what they left there would grow.
  std::vector<MeshWord<Real>> sum(plane_stride(mesh));
  for (auto& [words, touched] : grids.charges) {
    for (int plane = x; plane < padding.planes && !words.empty(); plane += mesh.size.x) {
      const auto end = touched.begin() + plane + 1;
      if (std::find(end - min(plane + 1, padding.width), end, 1) == end) continue;
      fold_plane(padding, mesh.size, &words[padding.start(plane, 0)], sum.data());
    }
  }
  const Real unit = 1 / mesh.words_per_charge;
  std::transform(sum.begin(), sum.end(), mesh.grid + x * plane_stride(mesh),
                 [=](MeshWord<Real> word) { return Real(word) * unit; });
}

template <class Real>
void pad_plane(const Mesh<Real>& mesh, Grids<Real>& grids, Index x) {
  const Padding& padding = grids.padding;
  const Real* const plane = mesh.grid + x % mesh.size.x * plane_stride(mesh);
  for (int y = 0; y < mesh.size.y + padding.width - 1; ++y) {
    const Real* row = plane + Index{y % mesh.size.y} * mesh.size.z;
    std::copy_n(row, padding.width,
                std::copy_n(row, mesh.size.z, &grids.potential[padding.start(x, y)]));
  }
}

}  // namespace

template <class Real>
std::any make_mesh_scratch(const Exec& /*exec*/, const Mesh<Real>& mesh) {
  return Grids<Real>(mesh);
}

// The pair search's order serves.
template <class Real>
void regroup_charges(const Exec& /*exec*/, const Mesh<Real>& /*mesh*/, std::any& /*scratch*/) {}

template <class Real>
void spread_charges(const Exec& exec, const Mesh<Real>& mesh, Control* control, std::any& scratch) {
  auto& grids = std::any_cast<Grids<Real>&>(scratch);
  const Padding& padding = grids.padding;
  const int slots = control->cluster_count * cluster_size;
  for (auto& own : grids.charges) own.touched.assign(padding.planes, 0);
  for_each_slot_block(exec, "md::mesh::spread", slots, [&](int worker, int first) {
    auto& own = grids.charges[worker];
    own.words.resize(grids.potential.size());
    with_width(mesh.order, [&](auto width) {
      for (int slot = first; slot < first + lane_spacing; ++slot) {
        spread_loop<decltype(width)::value>(mesh, padding, slot, slots, own.words.data(),
                                            own.touched.data());
      }
    });
  });
  for_each(exec, "md::mesh::merge", mesh.size.x, [&](int x) { merge_plane(mesh, grids, x); });
  control->net_mesh_force = {};
}

template <class Real>
void gather_forces(const Exec& exec, const Mesh<Real>& mesh, Control* control, std::any& scratch) {
  auto& grids = std::any_cast<Grids<Real>&>(scratch);
  const int slots = control->cluster_count * cluster_size;
  const auto inverse = control->cell.inverse.as<Real>();
  for_each(exec, "md::mesh::pad", grids.padding.planes,
           [&](Index x) { pad_plane(mesh, grids, x); });
  for_each_slot_block(exec, "md::mesh::gather", slots, [&](int /*worker*/, int first) {
    Vec3<Pack<Real>> net{};
    with_width(mesh.order, [&](auto width) {
      for (int slot = first; slot < first + lane_spacing; ++slot) {
        net += gather_loop<decltype(width)::value>(mesh, grids.padding, inverse, slot, slots,
                                                   grids.potential.data());
      }
    });
    add_force<Real>(control->net_mesh_force, sum_of(net));
  });
}

template std::any make_mesh_scratch(const Exec&, const Mesh<float>&);
template std::any make_mesh_scratch(const Exec&, const Mesh<double>&);
template void regroup_charges(const Exec&, const Mesh<float>&, std::any&);
template void regroup_charges(const Exec&, const Mesh<double>&, std::any&);
template void spread_charges(const Exec&, const Mesh<float>&, Control*, std::any&);
template void spread_charges(const Exec&, const Mesh<double>&, Control*, std::any&);
template void gather_forces(const Exec&, const Mesh<float>&, Control*, std::any&);
template void gather_forces(const Exec&, const Mesh<double>&, Control*, std::any&);

}  // namespace lilliput::md
