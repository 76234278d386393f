// Queues of device work, their ordering, and their replay. On a host all work is done when its call
// returns, so these cost nothing there.
#pragma once

#include <functional>
#include <memory>
#include <mutex>

#include "platforms/kokkos.hpp"

namespace lilliput {

/// A queue that runs beside the others. It does not wait for Kokkos's default queue.
class Stream {
 public:
  /// Blocks of an urgent stream go first when several streams have work.
  enum class Priority { normal, urgent };

  explicit Stream(Priority priority = Priority::normal);
  const Exec& exec() const { return exec_; }

 private:
  std::shared_ptr<void> handle_;
  Exec exec_;
};

/// Kokkos's default queue, or that of a worker of `SideBySide`.
Exec own_queue();

/// Queues a copy between any two of device, pinned and ordinary host memory. Unlike Kokkos's own
/// copies in some releases, it never waits for the device, so it may be part of a graph.
void copy_bytes(const Exec& exec, void* to, const void* from, std::size_t size);

/// A point in a queue.
class Event {
 public:
  Event();
  /// Moves the point to the end of what `exec` holds now.
  void record(const Exec& exec) const;
  /// Makes later work of `exec` wait for the point. Inside a graph, this forks and joins streams.
  void hold(const Exec& exec) const;
  /// Makes the calling host thread wait for it.
  void wait() const;
  bool reached() const;

 private:
  std::shared_ptr<void> handle_;
};

/// Launches that are recorded once and replayed at little cost.
///
/// `launches` puts kernels and copies on `exec`, a Stream's, and on streams forked from it and
/// joined again. It may not allocate, fence or reduce to the host. A GPU calls it once, here,
/// without running the work; a host calls it at every replay. So it must launch the same work each
/// time, and what changes between replays must live in device memory.
class Graph {
 public:
  Graph(const Exec& exec, std::function<void()> launches);
  void replay() const { replay_(); }

  /// Held while one is recorded, when no other thread may wait for the whole device. Some builds
  /// of Kokkos do so to allocate and to free.
  static std::mutex& recording() {
    static std::mutex mutex;
    return mutex;
  }

 private:
  std::function<void()> replay_;
};

}  // namespace lilliput
