#include "platforms/host_threads.hpp"

#include "platforms/kokkos.hpp"
#include "platforms/side_by_side.hpp"

namespace lilliput {

void share_among_threads(const std::string& label, Index count,
                         const std::function<void(Index first, Index end)>& work) {
  if (count <= 0) return;
  if (works_alone()) return work(0, count);
  const Kokkos::DefaultHostExecutionSpace threads;
  const Index runs = min<Index>(count, threads.concurrency());
  Kokkos::parallel_for(label,
                       Kokkos::RangePolicy<Kokkos::DefaultHostExecutionSpace>(threads, 0, runs),
                       [&](Index run) {
                         const Alone alone;
                         work(count * run / runs, count * (run + 1) / runs);
                       });
}

}  // namespace lilliput
