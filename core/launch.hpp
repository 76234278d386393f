// Kernel launches. The label is the kernel's name in profilers: "workload::file::action".
#pragma once

#include <string>

#include "core/cell_box.hpp"
#include "platforms/kokkos.hpp"

namespace lilliput {

/// Calls `kernel(i)` for 0 <= i < count. Host threads take equal runs of consecutive i.
template <class Kernel>
void for_each(const Exec& exec, const std::string& label, Index count, const Kernel& kernel) {
  using Policy = Kokkos::RangePolicy<Exec, Kokkos::IndexType<Index>>;
  if (count > 0) launch_kernel(label, Policy(exec, 0, count), kernel);
}

/// Calls `kernel(x, y, z)` for each cell of the box, in no order. A GPU thread takes a cell; a host
/// thread takes rows, and runs them on its vector unit.
template <class Kernel>
void for_each_cell(const Exec& exec, const std::string& label, const CellBox& box,
                   const Kernel& kernel) {
  if (box.empty()) return;
  const int run = on_gpu ? 1 : box.size(2);
  const int runs_per_row = box.size(2) / run;
  for_each(
      exec, label, box.cells() / run, KOKKOS_LAMBDA(Index i) {
        const Index row = i / runs_per_row;
        const int x = box.low[0] + static_cast<int>(row / box.size(1));
        const int y = box.low[1] + static_cast<int>(row % box.size(1));
        const int first = box.low[2] + static_cast<int>(i % runs_per_row);
        const int end = first + run;
        LILLIPUT_INDEPENDENT
        for (int z = first; z < end; ++z) kernel(x, y, z);
      });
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
