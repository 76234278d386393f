// Atomic additions to the mesh itself are slow. So the atoms are grouped by brick of the mesh, and
// a block sums each brick's charges in shared memory first. The groups need only be roughly right:
// an atom that has left its brick goes straight to the mesh.
#include <memory>
#include <numeric>

#include "physics/md/device/owner.hpp"
#include "physics/md/device/warp_sums.hpp"
#include "physics/md/mesh/mesh.hpp"

namespace lilliput::md {
namespace {

constexpr int block_size = 256;
constexpr int brick_side = 8;

/// With its patch's other points it fills a warp's lanes, or what shared memory has room for.
template <int Width, class Real>
constexpr int brick_height = Width == 4          ? 24
                             : sizeof(Real) == 4 ? 16
                                                 : 8;

struct Bricks {
  Vec3<int> shape;
  int height;
  int* counts;  ///< by brick, `spacing` apart so that their atomics do not queue; then the spill's
  int* atoms;   ///< `block_size` for each brick
  int* spill;   ///< those for which a brick has no room

  static constexpr int spacing = 8;
  LILLIPUT_INLINE int total() const { return shape.x * shape.y * shape.z; }
  LILLIPUT_INLINE int& count(int brick) const { return counts[brick * spacing]; }
};

struct Scratch {
  std::shared_ptr<Owner> owner;
  Bricks bricks;
};

/// A brick, a point to spare on each side, and the reach of the splines.
template <int Width, class Real>
struct Patch {
  static constexpr int side = brick_side + Width + 1;
  static constexpr int height = brick_height<Width, Real> + Width + 1;
  MeshWord<Real> words[side * side * height];
  int planes[side], rows[side];  ///< where they start in the mesh
};

template <int Width, class Real>
class Spreader {
  using Memory = Patch<Width, Real>;
  using Axis = Spline<Width, Real, Real, int>;

 public:
  LILLIPUT_INLINE Spreader(const Mesh<Real>& mesh, const Bricks& bricks, Block block, Memory& patch)
      : mesh_(mesh),
        block_(block),
        patch_(patch),
        corner_{block.index / bricks.shape.z / bricks.shape.y * brick_side - 1,
                block.index / bricks.shape.z % bricks.shape.y * brick_side - 1,
                block.index % bricks.shape.z * bricks.height - 1} {}

  LILLIPUT_INLINE void clear() const {
    const Vec3<int> size = mesh_.size;
    constexpr int words = Memory::side * Memory::side * Memory::height;
    for (int i = block_.thread; i < words; i += block_size) patch_.words[i] = 0;
    if (const int k = block_.thread; k < Memory::side) {
      patch_.planes[k] = (corner_.x + k + size.x) % size.x * size.y * size.z;
      patch_.rows[k] = (corner_.y + k + size.y) % size.y * size.z;
    }
  }

  LILLIPUT_INLINE void add(const Row<Real>& point) const {
    const Vec3<int> size = mesh_.size;
    const Axis x(point.x, size.x, mesh_.order);
    const Axis y(point.y, size.y, mesh_.order);
    const Axis z(point.z, size.z, mesh_.order);
    const Real charge = point.w * mesh_.words_per_charge;
    const auto add_shares = [&](const auto& word_at) {
      const auto add_plane = [&](int i, Real weight) {
        LILLIPUT_UNROLL
        for (int j = 0; j < Width; ++j) {
          LILLIPUT_UNROLL
          for (int k = 0; k < Width; ++k) {
            if (Width > 4 && max(j, k) >= mesh_.order) continue;
            const Real share = weight * y.weight[j] * z.weight[k];
            atomic_add(word_at(i, j, k), static_cast<MeshWord<Real>>(rint(share)));
          }
        }
      };
      LILLIPUT_NO_UNROLL
      for (int i = 0; i < mesh_.order; ++i) add_plane(i, charge * pick(x.weight, i));
    };

    const Vec3<int> at{within(x.first - corner_.x, size.x), within(y.first - corner_.y, size.y),
                       within(z.first - corner_.z, size.z)};
    if (max(at.x, at.y) + Width <= Memory::side && at.z + Width <= Memory::height) {
      auto* const first = patch_.words + (at.x * Memory::side + at.y) * Memory::height + at.z;
      add_shares(
          [&](int i, int j, int k) { return first + (i * Memory::side + j) * Memory::height + k; });
    } else {
      add_shares([&](int i, int j, int k) {
        const int row = wrapped(x.first + i, size.x) * size.y + wrapped(y.first + j, size.y);
        return mesh_.words + (row * size.z + wrapped(z.first + k, size.z));
      });
    }
  }

  /// Each warp passes on a row at a time.
  LILLIPUT_INLINE void flush() const {
    if (block_.lane() >= Memory::height) return;
    auto* const column = mesh_.words + (corner_.z + block_.lane() + mesh_.size.z) % mesh_.size.z;
    for (int j = block_.warp(); j < Memory::side; j += block_size / warp::size) {
      LILLIPUT_UNROLL
      for (int i = 0; i < Memory::side; ++i) {
        const auto word = patch_.words[(i * Memory::side + j) * Memory::height + block_.lane()];
        if (word != 0) atomic_add(column + (patch_.planes[i] + patch_.rows[j]), word);
      }
    }
  }

 private:
  LILLIPUT_INLINE static int within(int offset, int size) {
    return offset < 0 ? offset + size : wrapped(offset, size);
  }

  const Mesh<Real>& mesh_;
  Block block_;
  Memory& patch_;
  Vec3<int> corner_;
};

template <int Width, class Real>
void spread(const Exec& exec, const Mesh<Real>& mesh, const Bricks& bricks, Control* control) {
  using Memory = Patch<Width, Real>;
  for_each_block<block_size, Width == 4 && sizeof(Real) == 4 ? 4 : 1, Memory>(
      exec, "md::mesh::spread", bricks.total(), KOKKOS_LAMBDA(Block block, Memory & patch) {
        const int own = block.index * block_size + block.thread;
        const int spilled = bricks.count(bricks.total());
        const bool has_own = block.thread < bricks.count(block.index);
        const int atom = bricks.atoms[own];
        Row<Real> point = mesh.atoms.mesh_points[has_own ? atom : mesh.atoms.count];
        if (own == 0) control->net_mesh_force = {};

        const Spreader<Width, Real> spreader(mesh, bricks, block, patch);
        spreader.clear();
        block.sync();
        for (int next = own;; next += bricks.total() * block_size) {
          if (point.w != 0) spreader.add(point);
          if (next >= spilled) break;
          point = mesh.atoms.mesh_points[bricks.spill[next]];
        }
        block.sync();
        spreader.flush();
      });
}

}  // namespace

// At first every atom is in the spill.
template <class Real>
std::any make_mesh_scratch(const Exec& exec, const Mesh<Real>& mesh) {
  const auto owner = std::make_shared<Owner>(exec);
  Bricks bricks{};
  bricks.height = mesh.order == 4 ? brick_height<4, Real> : brick_height<8, Real>;
  bricks.shape = {divide_up(mesh.size.x, brick_side), divide_up(mesh.size.y, brick_side),
                  divide_up(mesh.size.z, bricks.height)};
  std::vector<int> counts(Index{bricks.total()} * Bricks::spacing + 1);
  counts.back() = mesh.atoms.count;
  std::vector<int> all(mesh.atoms.count);
  std::iota(all.begin(), all.end(), 0);
  bricks.counts = owner->upload(counts);
  bricks.atoms = owner->zeros<int>(Index{bricks.total()} * block_size);
  bricks.spill = owner->upload(all);
  return Scratch{owner, bricks};
}

template <class Real>
void regroup_charges(const Exec& exec, const Mesh<Real>& mesh, std::any& scratch) {
  const Bricks bricks = std::any_cast<Scratch&>(scratch).bricks;
  for_each(
      exec, "md::mesh::empty_bricks", bricks.total() + 1,
      KOKKOS_LAMBDA(Index brick) { bricks.count(static_cast<int>(brick)) = 0; });
  for_each(
      exec, "md::mesh::regroup", mesh.atoms.count, KOKKOS_LAMBDA(Index atom) {
        const Vec3<int> at = times(xyz(mesh.atoms.mesh_points[atom]), mesh.size.template as<Real>())
                                 .template as<int>();
        const int x = min(at.x / brick_side, bricks.shape.x - 1);
        const int y = min(at.y / brick_side, bricks.shape.y - 1);
        const int brick = (x * bricks.shape.y + y) * bricks.shape.z +
                          min(at.z / bricks.height, bricks.shape.z - 1);
        const int rank = atomic_add(&bricks.count(brick), 1);
        (rank < block_size ? bricks.atoms[brick * block_size + rank]
                           : bricks.spill[atomic_add(&bricks.count(bricks.total()), 1)]) =
            static_cast<int>(atom);
      });
}

template <class Real>
void spread_charges(const Exec& exec, const Mesh<Real>& mesh, Control* control, std::any& scratch) {
  const Bricks& bricks = std::any_cast<Scratch&>(scratch).bricks;
  with_width(mesh.order,
             [&](auto width) { spread<decltype(width)::value>(exec, mesh, bricks, control); });
}

template std::any make_mesh_scratch(const Exec&, const Mesh<float>&);
template std::any make_mesh_scratch(const Exec&, const Mesh<double>&);
template void regroup_charges(const Exec&, const Mesh<float>&, std::any&);
template void regroup_charges(const Exec&, const Mesh<double>&, std::any&);
template void spread_charges(const Exec&, const Mesh<float>&, Control*, std::any&);
template void spread_charges(const Exec&, const Mesh<double>&, Control*, std::any&);

}  // namespace lilliput::md
