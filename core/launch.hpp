// Kernel launches. The label is the kernel's name in profilers: "workload::file::action".
#pragma once

#include <string>

#include "core/cell_box.hpp"
#include "platforms/host_threads.hpp"
#include "platforms/kokkos.hpp"
#include "platforms/side_by_side.hpp"

namespace lilliput {

/// Calls `kernel(i)` for 0 <= i < count. Host threads take equal runs of consecutive i.
template <class Kernel>
void for_each([[maybe_unused]] const Exec& exec, const std::string& label, Index count,
              const Kernel& kernel) {
  if constexpr (on_gpu) {
    using Policy = Kokkos::RangePolicy<Exec, Kokkos::IndexType<Index>>;
    if (count > 0) launch_kernel(label, Policy(exec, 0, count), kernel);
  } else {
    share_among_threads(label, count, [&kernel](Index first, Index end) {
      // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): so it can stay in registers.
      Kernel own = kernel;
      for (Index i = first; i < end; ++i) own(i);
    });
  }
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

/// Calls `kernel(i, sum, is_final)` for 0 <= i < count, which adds its own term to the sum. In the
/// final call, that starts as the sum of all earlier terms.
template <class Sum, class Kernel>
void for_each_with_running_sum(const Exec& exec, const std::string& label, int count,
                               const Kernel& kernel) {
  if (on_gpu || !works_alone()) {
    const auto turn = turn_to_launch<Kernel>();
    return Kokkos::parallel_scan(label, Kokkos::RangePolicy<Exec>(exec, 0, count), kernel);
  }
  Sum sum{};
  for (int i = 0; i < count; ++i) kernel(i, sum, true);
}

}  // namespace lilliput
