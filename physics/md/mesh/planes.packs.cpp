#include "physics/md/mesh/planes.hpp"

#include <algorithm>
#include <type_traits>

namespace lilliput::md {
namespace {

/// Wraps round, as a blown-up run may.
template <class Word>
void add_to(Word* __restrict to, const Word* __restrict from, int count) {
  using Unsigned = std::make_unsigned_t<Word>;
  LILLIPUT_INDEPENDENT
  for (int i = 0; i < count; ++i) to[i] = Word(Unsigned(to[i]) + Unsigned(from[i]));
}

}  // namespace

template <class Real>
Planes<Real>::Planes(const Mesh<Real>& mesh, const Group& ranks)
    : size_(mesh.size),
      padding_(mesh.size, mesh.order),
      ranks_(ranks),
      workers_(worker_count()),
      potential_(allocate<Real>("md::mesh::potential", padding_.start(padding_.planes, 0))) {
  for (int source = 0; source < workers_ + ranks.count(); ++source) {
    const Index points = source == workers_ + ranks.index() ? 0 : potential_.size();
    sources_.push_back(
        {allocate<Word>("md::mesh::words", points), std::vector<std::int64_t>(padding_.planes)});
  }
}

template <class Real>
void Planes<Real>::open(int worker, int plane) {
  Source& source = sources_[worker];
  if (has(source, plane)) return;
  source.opened_at[plane] = step_;
  std::fill_n(plane_of(source, plane), padding_.plane, 0);
}

template <class Real>
void Planes<Real>::pool_foreign(int plane) {
  if (owns(ranks_.index(), plane)) return;
  for (int worker = 1; worker < workers_; ++worker) {
    if (!has(sources_[worker], plane)) continue;
    open(0, plane);
    add_to(plane_of(sources_[0], plane), plane_of(sources_[worker], plane), padding_.plane);
  }
}

template <class Real>
void Planes<Real>::post_reach(Messages& messages) {
  const std::size_t bytes = padding_.planes * sizeof step_;
  for (int rank = 0; rank < ranks_.count(); ++rank) {
    if (rank == ranks_.index()) continue;
    messages.receive(sources_[workers_ + rank].opened_at.data(), bytes, rank);
    messages.send(sources_[0].opened_at.data(), bytes, rank);
  }
}

/// `theirs(rank, plane)` for those that this rank reaches and another owns; `ours` for the reverse.
template <class Real>
template <class Theirs, class Ours>
void Planes<Real>::for_each_shared_plane(const Theirs& theirs, const Ours& ours) const {
  for (int rank = 0; rank < ranks_.count(); ++rank) {
    for (int plane = 0; rank != ranks_.index() && plane < padding_.planes; ++plane) {
      if (has(sources_[0], plane) && owns(rank, plane)) theirs(rank, plane);
      if (has(sources_[workers_ + rank], plane) && owns(ranks_.index(), plane)) ours(rank, plane);
    }
  }
}

template <class Real>
void Planes<Real>::post_charges(Messages& messages) {
  const std::size_t bytes = padding_.plane * sizeof(Word);
  for_each_shared_plane(
      [&](int rank, int plane) { messages.send(plane_of(sources_[0], plane), bytes, rank); },
      [&](int rank, int plane) {
        messages.receive(plane_of(sources_[workers_ + rank], plane), bytes, rank);
      });
}

template <class Real>
void Planes<Real>::sum(int x, Word* plane) const {
  bool is_empty = true;
  for (const Source& source : sources_) {
    for (int padded = x; padded < padding_.planes; padded += size_.x) {
      if (!has(source, padded)) continue;
      const Word* const from = plane_of(source, padded);
      is_empty ? void(std::copy_n(from, padding_.plane, plane))
               : add_to(plane, from, padding_.plane);
      is_empty = false;
    }
  }
  if (is_empty) std::fill_n(plane, padding_.plane, 0);
  add_to(plane, plane + padding_.start(0, size_.y), (padding_.width - 1) * padding_.row);
  for (int y = 0; y < size_.y; ++y) {
    Word* const row = plane + padding_.start(0, y);
    add_to(row, row + size_.z, padding_.width - 1);
  }
}

template <class Real>
void Planes<Real>::pad(int x) const {
  Real* const plane = potential() + padding_.start(x, 0);
  for (int y = 0; y < size_.y; ++y) {
    Real* const row = plane + padding_.start(0, y);
    for (int z = 0; z < padding_.width - 1; ++z) row[size_.z + z] = row[z];
  }
  std::copy_n(plane, (padding_.width - 1) * padding_.row, plane + padding_.start(0, size_.y));
  if (x + size_.x < padding_.planes) {
    std::copy_n(plane, padding_.plane, plane + padding_.start(size_.x, 0));
  }
}

template <class Real>
void Planes<Real>::post_potential(Messages& messages) const {
  const std::size_t bytes = padding_.plane * sizeof(Real);
  const auto at = [&](int plane) { return potential() + padding_.start(plane, 0); };
  for_each_shared_plane([&](int rank, int plane) { messages.receive(at(plane), bytes, rank); },
                        [&](int rank, int plane) { messages.send(at(plane), bytes, rank); });
}

template class Planes<float>;
template class Planes<double>;

}  // namespace lilliput::md
