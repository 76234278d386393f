#pragma once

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

}  // namespace lilliput
