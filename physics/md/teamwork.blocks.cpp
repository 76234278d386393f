#include "physics/md/teamwork.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "physics/md/device/owner.hpp"

namespace lilliput::md {
namespace {

/// The fraction of the pair work for each rank that, on top of its other work, fills all to one
/// level. The unit of cost is the whole pair work.
std::vector<double> fill_up(const std::vector<double>& other_work) {
  std::vector<double> shares(other_work.size());
  double low = 0;
  double high = 1 + std::accumulate(other_work.begin(), other_work.end(), 0.0);
  for (int halving = 0; halving < 40; ++halving) {
    const double level = (low + high) / 2;
    std::transform(other_work.begin(), other_work.end(), shares.begin(),
                   [=](double work) { return std::max(level - work, 0.0); });
    (std::accumulate(shares.begin(), shares.end(), 0.0) < 1 ? low : high) = level;
  }
  return shares;
}

/// Lets `change` work on a device array from the host.
template <class T, class Change>
void on_host(const Exec& exec, T* array, Index count, const Change& change) {
  if constexpr (on_gpu) {
    std::vector<T> values = download(exec, array, count);
    change(values.data(), count * sizeof(T));
    copy_bytes(exec, array, values.data(), count * sizeof(T));
    exec.fence();
  } else {
    change(array, count * sizeof(T));
  }
}

}  // namespace

Teamwork::Teamwork(Group ranks, const Plan& plan, int atom_count, int bonded_term_count)
    : ranks_(std::move(ranks)) {
  // Rough costs; only their ratios matter.
  const double pairs = 0.16 * std::pow(plan.list_radius, 3) * atom_count;
  const double points = 1.0 * plan.grid[0] * plan.grid[1] * plan.grid[2];
  std::vector<double> other_work(ranks_.count());
  other_work.front() += ((plan.spline_order == 4 ? 35.0 : 150.0) * atom_count + 2 * points) / pairs;
  other_work.back() += 4.0 * bonded_term_count / pairs;

  const std::vector<double> shares = fill_up(other_work);
  const auto start_of = [&](int rank) {
    const double before = std::accumulate(shares.begin(), shares.begin() + rank, 0.0);
    return static_cast<int>(std::lround(before * ClusterShare::whole));
  };
  share_ = {start_of(ranks_.index()), start_of(ranks_.index() + 1)};
}

template <class Real>
void Teamwork::pool(const Exec& exec, const Atoms<Real>& atoms, int slots, Control* control,
                    bool mesh) const {
  const auto sum = [&](void* words, std::size_t bytes) {
    ranks_.sum(static_cast<std::int64_t*>(words), bytes / sizeof(std::int64_t));
  };
  const auto from = [&](int root) {
    return
        [this, root](void* data, std::size_t bytes) { ranks_.broadcast_bytes(data, bytes, root); };
  };
  on_host(exec, atoms.pair_forces, slots, sum);
  on_host(exec, atoms.tallies.sums, Index{Tallies::copies} * tally::count, sum);
  on_host(exec, atoms.listed_forces, atoms.listed_count, from(ranks_.count() - 1));
  if (mesh) on_host(exec, atoms.mesh_forces, atoms.count, from(0));
  on_host(exec, control, 1, [&](Control* own, std::size_t /*bytes*/) {
    const std::vector<Control> all = ranks_.gather(*own);
    own->net_mesh_force = all.front().net_mesh_force;
    for (const Control& other : all) {
      own->halted_at = min(own->halted_at, other.halted_at);
      own->longest_list = max(own->longest_list, other.longest_list);
    }
  });
}

template void Teamwork::pool(const Exec&, const Atoms<float>&, int, Control*, bool) const;
template void Teamwork::pool(const Exec&, const Atoms<double>&, int, Control*, bool) const;

}  // namespace lilliput::md
