// Several dependent loops in one launch, for work that is queued often and seldom wanted.
#pragma once

#include <string>

#include "platforms/block.hpp"

namespace lilliput {

/// On the device, and zero between launches.
struct PhaseCounters {
  int started;
  alignas(64) int finished;  ///< apart, because waiting blocks read it all the time
};

namespace detail {

/// Orders this thread's accesses to global memory as all others see them.
LILLIPUT_INLINE void fence_memory() {
#if defined(__CUDA_ARCH__)
  __threadfence();
#else
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
#endif
}

/// Blocks draw tasks in order, and wait only for tasks that running blocks have drawn. So they
/// need not all be resident at once.
template <class Work>
struct PhaseKernel {
  static constexpr int threads = 256;
  Work work;
  PhaseCounters* counters;
  int blocks;

  LILLIPUT_INLINE int draw_task() const {
    const int task = atomic_add(&counters->started, 1);
    if (task == (Work::phases + 1) * blocks - 1) counters->started = 0;
    if (task >= Work::phases * blocks) return -1;
    while (*static_cast<volatile int*>(&counters->finished) < task - task % blocks) {
    }
    fence_memory();
    return task;
  }

  LILLIPUT_INLINE void operator()(Block block, int& shared_task) const {
    if (!work.wanted()) return;
    for (;;) {
      if (block.thread == 0) shared_task = draw_task();
      block.sync();
      const int task = shared_task;
      if (task < 0) return;
      const int phase = task / blocks;
      const int count = work.count(phase);
      for (int i = task % blocks * threads + block.thread; i < count; i += blocks * threads) {
        work(phase, i);
      }
      block.sync();
      if (block.thread != 0) continue;
      fence_memory();
      if (atomic_add(&counters->finished, 1) == Work::phases * blocks - 1) counters->finished = 0;
    }
  }
};

}  // namespace detail

/// If `work.wanted()`, which must not change meanwhile: for each phase below `Work::phases` in
/// turn, calls `work(phase, i)` for 0 <= i < `work.count(phase)`. About `threads` threads share
/// that.
template <class Work>
void for_each_in_phases(const Exec& exec, const std::string& label, int threads,
                        PhaseCounters* counters, const Work& work) {
  using Kernel = detail::PhaseKernel<Work>;
  const int blocks = divide_up(threads, Kernel::threads);
  for_each_block<Kernel::threads, 4, int>(exec, label, blocks, Kernel{work, counters, blocks});
}

}  // namespace lilliput
