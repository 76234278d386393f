#include "platforms/host/fibers.hpp"

#include <ucontext.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <memory>
#include <utility>

namespace lilliput::fibers {
namespace {

constexpr std::size_t stack_bytes = std::size_t{128} * 1024;

enum class State { ready, waits_for_warp, waits_for_block, returned };

struct Fiber {
  ucontext_t context{};
  State state = State::returned;
  std::unique_ptr<char[]> stack{new char[stack_bytes]};
};

struct Scheduler {
  ucontext_t context{};
  std::deque<Fiber> fibers;  // a context must not move
  const std::function<void(int)>* body = nullptr;
  int current = 0;
  Offers offered{}, published{};
};

thread_local Scheduler scheduler;

__attribute__((noinline)) void switch_context(ucontext_t& from, const ucontext_t& to) {
  swapcontext(&from, &to);
#if defined(__powerpc64__)
  // glibc restores these only where VRSAVE is set, and QEMU leaves it clear. So the compiler must.
  asm volatile("" ::
                   : "v20", "v21", "v22", "v23", "v24", "v25", "v26", "v27", "v28", "v29", "v30",
                     "v31");
#endif
}

void suspend(State state) {
  Fiber& fiber = scheduler.fibers[scheduler.current];
  fiber.state = state;
  switch_context(fiber.context, scheduler.context);
}

void run_current() {
  (*scheduler.body)(scheduler.current);
  suspend(State::returned);
}

void restart(Fiber& fiber) {
  getcontext(&fiber.context);
  fiber.context.uc_stack.ss_sp = fiber.stack.get();
  fiber.context.uc_stack.ss_size = stack_bytes;
  fiber.state = State::ready;
  makecontext(&fiber.context, run_current, 0);
}

void resume(int thread) {
  scheduler.current = thread;
  switch_context(scheduler.context, scheduler.fibers[thread].context);
}

/// Runs a warp up to the block's next barrier, and tells whether any lane waits there.
bool run_warp(int first_thread) {
  const auto first = scheduler.fibers.begin() + first_thread;
  const auto any_lane = [&](State state) {
    return std::any_of(first, first + warp_size, [&](const Fiber& f) { return f.state == state; });
  };
  while (true) {
    for (int lane = 0; lane < warp_size; ++lane) {
      if (first[lane].state != State::returned) resume(first_thread + lane);
    }
    if (!any_lane(State::waits_for_warp)) return any_lane(State::waits_for_block);
    if (any_lane(State::waits_for_block)) {
      std::fputs("some lanes of a warp wait for the warp, and others for the block\n", stderr);
      std::abort();
    }
    scheduler.published = std::exchange(scheduler.offered, {});
  }
}

}  // namespace

void run_block(int threads, const std::function<void(int)>& body) {
  scheduler.fibers.resize(std::max<std::size_t>(scheduler.fibers.size(), threads));
  scheduler.body = &body;
  std::for_each_n(scheduler.fibers.begin(), threads, restart);
  for (bool waiting = true; waiting;) {
    waiting = false;
    for (int first = 0; first < threads; first += warp_size) waiting |= run_warp(first);
  }
}

int current_thread() { return scheduler.current; }

void meet_block() { suspend(State::waits_for_block); }

const Offers& meet_warp(std::uint32_t offer) {
  scheduler.offered[scheduler.current % warp_size] = offer;
  suspend(State::waits_for_warp);
  return scheduler.published;
}

}  // namespace lilliput::fibers
