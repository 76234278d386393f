#include "core/array.hpp"
#include "core/roofline/ceiling_kernels.hpp"
#include "core/roofline/roofline.hpp"
#include "core/runtime.hpp"
#include "core/timetable.hpp"

namespace lilliput {
namespace {

/// The best of several tries at `work`, which gives how much it did. A ceiling is a best case.
template <class Work>
double best_rate(const Exec& exec, Work work) {
  double best = 0;
  for (const Stopwatch all_tries; all_tries.seconds() < 0.3;) {
    exec.fence();
    const Stopwatch one_try;
    const double amount = work();
    exec.fence();
    best = max(best, amount / one_try.seconds());
  }
  return best;
}

}  // namespace

Ceilings measure_ceilings() {
  start_back_end();
  const Exec exec;
  // Far beyond any cache.
  const Index count = min<Index>(Index{1} << 28, free_device_memory() / 24 / 1024 * 1024);
  const auto filled = [&](const char* label) {
    auto array = allocate<float>(label, count);
    fill(exec, array, 0.5F);
    return array;
  };
  const Array<float> a = filled("ceilings::a");
  const Array<float> b = filled("ceilings::b");
  const Array<float> c = filled("ceilings::c");

  Ceilings ceilings;
  const auto streaming = [&](const float* first, const float* second, int words) {
    return best_rate(exec, [&] {
      stream_three_arrays(exec, a.data(), first, second, count);
      return 1.0 * words * sizeof(float) * count;
    });
  };
  // Where cores wait for their reads, writes are free, and a kernel that works in place moves more.
  ceilings.bytes_per_second =
      max(streaming(b.data(), c.data(), 4), streaming(a.data(), a.data(), 2));
  ceilings.operations_per_second =
      best_rate(exec, [&] { return saturate_arithmetic(exec, a.data()); });
  if (on_gpu) {
    const auto pinned = allocate<float, PinnedSpace>("ceilings::pinned", count / 8);
    ceilings.transfer_bytes_per_second = best_rate(exec, [&] {
      copy_bytes(exec, pinned.data(), a.data(), pinned.size() * sizeof(float));
      return static_cast<double>(pinned.size() * sizeof(float));
    });
  }
  return ceilings;
}

}  // namespace lilliput
