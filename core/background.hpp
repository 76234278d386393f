#pragma once

#include <cstddef>
#include <deque>
#include <exception>
#include <functional>

#include "core/thread_pool.hpp"

namespace lilliput {

/// A pool of one thread whose caller keeps no futures, for writing that should not hold up the
/// device. Once a task throws, the rest are dropped, and `post` and `finish` throw the same.
class Background {
 public:
  /// `post` waits while the unfinished tasks hold more than this.
  explicit Background(std::size_t byte_budget) : byte_budget_(byte_budget) {}
  /// Runs the tasks that are left.
  ~Background() { wait(); }

  /// `bytes` is the memory that the task holds until it has run.
  void post(std::size_t bytes, std::function<void()> task);
  /// Waits for all tasks so far.
  void finish();
  /// The same, but keeps their failure to itself.
  void wait();

 private:
  struct Task {
    std::size_t bytes;
    std::future<void> done;
  };

  void retire_oldest();

  std::size_t byte_budget_;
  std::size_t bytes_held_ = 0;
  std::deque<Task> tasks_;
  std::exception_ptr failure_;
  bool is_dropping_ = false;  ///< belongs to the pool's thread
  ThreadPool pool_{1};
};

}  // namespace lilliput
