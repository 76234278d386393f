// Host threads that each do a job of their own, for jobs too small to fill a device. On a GPU each
// has its own queue, and on a host it runs its kernels alone.
#pragma once

#include <functional>
#include <memory>

namespace lilliput {

class SideBySide {
 public:
  /// The host's threads; 1 under a Kokkos tool, which expects its calls from one thread.
  static int most_workers();

  explicit SideBySide(int workers);
  ~SideBySide();

  /// Calls `work(worker)`, which must not throw, for the first `count` workers. Worker 0 is the
  /// calling thread. If there is no other, it keeps the whole device. No worker may make a
  /// `Stream`, which Kokkos 3.4 allows only on the thread that started it.
  void run(int count, const std::function<void(int worker)>& work) const;

 private:
  struct Queues;
  std::unique_ptr<Queues> queues_;
};

/// While one lives, its thread is one of several that are busy, and runs its host kernels alone.
struct Alone {
  Alone();
  ~Alone();
  Alone(const Alone&) = delete;
  Alone& operator=(const Alone&) = delete;
};

bool works_alone();

}  // namespace lilliput
