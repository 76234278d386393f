// The mesh on a host, as planes of constant x. They are padded at their upper faces, and there are
// some more of them, so that no index in a stencil wraps round. Ranks own equal runs of them.
#pragma once

#include <vector>

#include "core/array.hpp"
#include "physics/md/mesh/mesh.hpp"
#include "physics/md/regions/crew.hpp"

namespace lilliput::md {

struct Padding {
  int width;       ///< of a stencil
  int row, plane;  ///< the strides, in whole cache lines
  int planes;

  Padding(const Vec3<int>& size, int order)
      : width(order == 4 ? 4 : 8),
        row(round_up(size.z + width - 1, 16)),
        plane(row * (size.y + width - 1)),
        planes(size.x + width - 1) {}

  Index start(Index x, int y) const { return x * plane + Index{y} * row; }
};

template <class Real>
class Planes {
 public:
  using Word = MeshWord<Real>;
  Planes(const Mesh<Real>& mesh, const Group& ranks);

  const Padding& padding() const { return padding_; }
  Range all() const { return {0, padding_.planes}; }
  bool is_divided() const { return ranks_.count() > 1; }
  /// The transforms take two planes at a time.
  Range pairs_of(int rank) const {
    return Range{0, divide_up(size_.x, 2)}.part(rank, ranks_.count());
  }
  Range own_pairs() const { return pairs_of(ranks_.index()); }

  // The way of the charges.

  void start_step() { ++step_; }
  /// The worker may then add to this plane of its own grid.
  void open(int worker, int plane);
  Word* words(int worker) const { return sources_[worker].words.data(); }

  /// If another rank owns the plane, sums it in the first worker's grid.
  void pool_foreign(int plane);
  /// Tells all ranks which planes this one has reached.
  void post_reach(Messages& messages);
  void post_charges(Messages& messages);

  /// Sums an owned plane over all workers and ranks, and folds its padding in.
  void sum(int x, Word* plane) const;

  // The way back.

  Real* potential() const { return potential_.data(); }
  /// Fills the padding of a plane of the potential.
  void pad(int x) const;
  void post_potential(Messages& messages) const;

 private:
  /// The charges from one worker or other rank. Only the planes that it reaches take memory.
  struct Source {
    Array<Word> words;
    std::vector<std::int64_t> opened_at;  ///< by plane
  };

  bool has(const Source& source, int plane) const { return source.opened_at[plane] == step_; }
  bool owns(int rank, int plane) const { return pairs_of(rank).holds(wrapped(plane, size_.x) / 2); }
  Word* plane_of(const Source& source, int plane) const {
    return source.words.data() + padding_.start(plane, 0);
  }
  template <class Theirs, class Ours>
  void for_each_shared_plane(const Theirs& theirs, const Ours& ours) const;

  Vec3<int> size_;
  Padding padding_;
  Group ranks_;
  int workers_;
  std::vector<Source> sources_;  ///< by worker, and then by rank
  Array<Real> potential_;
  std::int64_t step_ = 0;
};

}  // namespace lilliput::md
