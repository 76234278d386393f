// Kernel launches. The label is the kernel's name in profilers: "workload::file::action".
#pragma once

#include <string>

#include "platforms/kokkos.hpp"

namespace lilliput {

/// Calls `kernel(i)` for 0 <= i < count. Host threads take equal runs of consecutive i.
template <class Kernel>
void for_each(const Exec& exec, const std::string& label, Index count, const Kernel& kernel) {
  using Policy = Kokkos::RangePolicy<Exec, Kokkos::IndexType<Index>>;
  if (count > 0) Kokkos::parallel_for(label, by_argument(Policy(exec, 0, count)), kernel);
}

/// Calls `work(i)` on the host's threads, on any back end, each taking the next i when it is free.
/// For large, unequal pieces of work, which must not throw. All is done on return.
template <class Work>
void for_each_on_host(const std::string& label, Index count, const Work& work) {
  using Policy = Kokkos::RangePolicy<Kokkos::DefaultHostExecutionSpace, Kokkos::IndexType<Index>,
                                     Kokkos::Schedule<Kokkos::Dynamic>>;
  Kokkos::parallel_for(label, Policy(0, count).set_chunk_size(1), work);
}

}  // namespace lilliput
