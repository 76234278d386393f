#include "core/background.hpp"

#include <utility>

namespace lilliput {

void Background::post(std::size_t bytes, std::function<void()> task) {
  while (!tasks_.empty() && (bytes_held_ > byte_budget_ || has_ended(tasks_.front().done)))
    retire_oldest();
  if (failure_) std::rethrow_exception(failure_);
  bytes_held_ += bytes;
  tasks_.push_back({bytes, pool_.submit([this, task = std::move(task)](int /*thread*/) mutable {
                      if (std::exchange(is_dropping_, true)) return;
                      std::exchange(task, nullptr)();
                      is_dropping_ = false;
                    })});
}

void Background::wait() {
  while (!tasks_.empty()) retire_oldest();
}

void Background::finish() {
  wait();
  if (failure_) std::rethrow_exception(failure_);
}

void Background::retire_oldest() {
  try {
    tasks_.front().done.get();
  } catch (...) {
    failure_ = std::current_exception();
  }
  bytes_held_ -= tasks_.front().bytes;
  tasks_.pop_front();
}

}  // namespace lilliput
