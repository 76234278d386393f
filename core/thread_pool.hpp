// Threads that wait on storage, so that the thread that drives the kernels need not.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <thread>
#include <vector>

namespace lilliput {

inline bool has_ended(const std::future<void>& task) {
  return task.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

class ThreadPool {
 public:
  explicit ThreadPool(int threads);
  /// Waits for the tasks that have started, and drops the others.
  ~ThreadPool();
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;

  /// Tasks start in the order given, and get the number of their thread. The future carries any
  /// exception.
  std::future<void> submit(std::function<void(int thread)> task);

 private:
  void serve(int thread);

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::packaged_task<void(int)>> tasks_;
  bool closing_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace lilliput
