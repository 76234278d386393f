#include "core/thread_pool.hpp"

#include <utility>

namespace lilliput {

ThreadPool::ThreadPool(int threads) {
  for (int thread = 0; thread < threads; ++thread)
    threads_.emplace_back([this, thread] { serve(thread); });
}

ThreadPool::~ThreadPool() {
  {
    const std::lock_guard lock(mutex_);
    closing_ = true;
  }
  changed_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

std::future<void> ThreadPool::submit(std::function<void(int thread)> task) {
  const std::lock_guard lock(mutex_);
  std::future<void> done = tasks_.emplace_back(std::move(task)).get_future();
  changed_.notify_one();
  return done;
}

void ThreadPool::serve(int thread) {
  while (true) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return closing_ || !tasks_.empty(); });
    if (closing_) return;
    auto task = std::move(tasks_.front());
    tasks_.pop_front();
    lock.unlock();
    task(thread);
  }
}

}  // namespace lilliput
