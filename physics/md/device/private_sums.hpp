// How host threads pool their forces: each adds to integers of its own, which are merged after.
// For pack traversals only.
#pragma once

#include <algorithm>
#include <any>
#include <cstdint>
#include <vector>

#include "core/launch.hpp"
#include "physics/md/device/sums.hpp"
#include "platforms/pack_rows.hpp"

namespace lilliput::md {

inline int worker_count() { return Exec().concurrency(); }

/// Where worker `worker` of `workers` starts, when they share `count` items evenly.
inline int share_start(int count, int worker, int workers) {
  return static_cast<int>(Index{count} * worker / workers);
}

/// The object that a traversal keeps from call to call, made at the first.
template <class T, class... Arguments>
T& kept_in(std::any& scratch, const Arguments&... arguments) {
  return scratch.has_value() ? *std::any_cast<T>(&scratch) : scratch.emplace<T>(arguments...);
}

template <class Real>
Vector sum_of(const Vec3<Pack<Real>>& packs) {
  return {sum(packs.x), sum(packs.y), sum(packs.z)};
}

class PrivateSums {
 public:
  /// Rows are merged in blocks, and only those that a worker has marked.
  static constexpr int block_bits = 7;

  template <class Real>
  struct Target {
    ForceSum* rows;
    std::uint16_t* touched;

    /// `force` is already scaled to the fixed point.
    void add(std::uint32_t row, RowVector<Real> force) const {
      add_words(rows[row], nearest_wide_integers(force));
    }

    void mark(std::uint32_t row) const { touched[row >> block_bits] = 1; }

    template <class RowOf>
    void add(const RowOf& row_of, const Vec3<Pack<Real>>& force) const {
      const PacksAsRows<Real> scaled((force * Real(FixedForce<Real>::scale)).with(Real(0)));
      LILLIPUT_UNROLL
      for (int lane = 0; lane < lanes; ++lane) add(row_of(lane), scaled[lane]);
    }
  };

  explicit PrivateSums(int rows) : rows_(rows), copies_(worker_count()) {
    for (Copy& copy : copies_) copy.touched.resize((rows >> block_bits) + 1);
  }

  /// The first worker needs no copy.
  template <class Real>
  Target<Real> target(int worker, ForceSum* total) {
    Copy& copy = copies_[worker];
    if (worker > 0) copy.rows.resize(rows_);
    return {worker == 0 ? total : copy.rows.data(), copy.touched.data()};
  }

  void forget_marks() {
    for (Copy& copy : copies_) std::fill(copy.touched.begin(), copy.touched.end(), 0);
  }

  void merge_into(const Exec& exec, ForceSum* total) {
    if (copies_.size() == 1) return;
    const int blocks = static_cast<int>(copies_[0].touched.size());
    const int workers = static_cast<int>(copies_.size());
    for_each(exec, "md::private_sums::merge", workers, [&](Index worker) {
      for (Index block = worker; block < blocks; block += workers) merge_block(block, total);
    });
  }

 private:
  struct Copy {
    std::vector<ForceSum> rows;
    std::vector<std::uint16_t> touched;
  };

  /// Wraps round, as a blown-up run may.
  static void add_words(ForceSum& sum, RowVector<std::int64_t> term) {
    using Words = RowVector<std::uint64_t>;
    auto& words = reinterpret_cast<Row<std::uint64_t>&>(sum);
    (Words::load(words) + bit_cast<Words>(term)).store(words);
  }

  void merge_block(Index block, ForceSum* total) {
    const Index end = min((block + 1) << block_bits, rows_);
    for (std::size_t worker = 1; worker < copies_.size(); ++worker) {
      Copy& copy = copies_[worker];
      if (copy.touched[block] == 0) continue;

      for (Index row = block << block_bits; row < end; ++row) {
        add_words(total[row], RowVector<std::int64_t>::load(copy.rows[row]));
        copy.rows[row] = {};
      }
    }
  }

  Index rows_;
  std::vector<Copy> copies_;
};

}  // namespace lilliput::md
