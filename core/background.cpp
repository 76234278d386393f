#include "core/background.hpp"

#include <utility>

namespace lilliput {

Background::Background(std::size_t byte_budget)
    : byte_budget_(byte_budget), thread_([this] { work(); }) {}

Background::~Background() {
  {
    const std::lock_guard lock(mutex_);
    closing_ = true;
  }
  changed_.notify_all();
  thread_.join();
}

void Background::post(std::size_t bytes, std::function<void()> task) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return bytes_held_ <= byte_budget_ || failure_; });
  if (failure_) std::rethrow_exception(failure_);
  tasks_.push_back({bytes, std::move(task)});
  bytes_held_ += bytes;
  changed_.notify_all();
}

void Background::wait() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return tasks_.empty() || failure_; });
}

void Background::finish() {
  wait();
  if (failure_) std::rethrow_exception(failure_);
}

void Background::work() {
  std::unique_lock lock(mutex_);
  while (!failure_) {
    changed_.wait(lock, [this] { return !tasks_.empty() || closing_; });
    if (tasks_.empty()) return;
    std::function<void()> run = std::move(tasks_.front().run);
    std::exception_ptr failure;
    lock.unlock();
    try {
      std::exchange(run, nullptr)();
    } catch (...) {
      failure = std::current_exception();
    }
    lock.lock();
    failure_ = failure;
    bytes_held_ -= tasks_.front().bytes;
    tasks_.pop_front();
    changed_.notify_all();
  }
}

}  // namespace lilliput
