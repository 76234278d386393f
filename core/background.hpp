#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>

namespace lilliput {

/// Runs tasks in order on a thread of its own, such as writing that should not hold up the device.
/// Once a task throws, the rest are dropped, and `post` and `finish` throw the same.
class Background {
 public:
  /// `post` waits while the unfinished tasks hold more than this.
  explicit Background(std::size_t byte_budget);
  /// Runs the tasks that are left.
  ~Background();
  Background(const Background&) = delete;
  Background& operator=(const Background&) = delete;

  /// `bytes` is the memory that the task holds until it has run.
  void post(std::size_t bytes, std::function<void()> task);
  /// Waits for all tasks so far.
  void finish();
  /// The same, but keeps their failure to itself.
  void wait();

 private:
  struct Task {
    std::size_t bytes;
    std::function<void()> run;
  };

  void work();

  std::size_t byte_budget_;
  std::size_t bytes_held_ = 0;
  std::deque<Task> tasks_;  ///< the first may be running
  std::exception_ptr failure_;
  bool closing_ = false;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::thread thread_;
};

}  // namespace lilliput
