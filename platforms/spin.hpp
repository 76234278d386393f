#pragma once

#include <atomic>
#include <thread>

namespace lilliput {

/// The body of a loop that waits for another thread. It soon starts to offer its core to others,
/// since that thread may have none.
class Spin {
 public:
  void operator()() {
    constexpr int patience = 200;
    if (++turns_ > patience) return std::this_thread::yield();
#if defined(__x86_64__)
    __builtin_ia32_pause();
#endif
  }

 private:
  long turns_ = 0;
};

/// For turns that are shorter than a thread takes to sleep and wake.
class SpinLock {
 public:
  void lock() {
    for (Spin spin; is_taken_.exchange(true, std::memory_order_acquire);) spin();
  }
  void unlock() { is_taken_.store(false, std::memory_order_release); }

 private:
  std::atomic<bool> is_taken_{false};
};

}  // namespace lilliput
