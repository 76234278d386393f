#include "core/task_queue.hpp"

#include <algorithm>
#include <utility>

#include "core/mpi.hpp"

namespace lilliput {

struct TaskQueue::Window {
  MPI_Win handle;
};

TaskQueue::TaskQueue(const Group& all, Group crew, std::int64_t count)
    : crew_(std::move(crew)), count_(count) {
  if (crew_.count() == all.count()) return;
  window_ = std::make_unique<Window>();
  std::int64_t* taken = nullptr;
  MPI_Win_allocate(sizeof *taken, sizeof *taken, MPI_INFO_NULL, all.communicator().handle, &taken,
                   &window_->handle);
  *taken = 0;
  MPI_Win_fence(MPI_MODE_NOSUCCEED, window_->handle);
}

TaskQueue::~TaskQueue() = default;

std::int64_t TaskQueue::add_to_taken(std::int64_t amount) {
  if (!window_) return std::exchange(taken_, taken_ + amount);
  std::int64_t before = 0;
  MPI_Win_lock(MPI_LOCK_SHARED, 0, 0, window_->handle);
  MPI_Fetch_and_op(&amount, &before, MPI_INT64_T, 0, 0, MPI_SUM, window_->handle);
  MPI_Win_unlock(0, window_->handle);
  return before;
}

std::optional<std::int64_t> TaskQueue::take() {
  const std::int64_t task =
      window_ ? crew_.broadcast(crew_.is_first() ? add_to_taken(1) : 0) : add_to_taken(1);
  if (task >= count_) return std::nullopt;
  return task;
}

std::int64_t TaskQueue::serve() {
  if (window_) {
    int found = 0;
    MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
  }
  return std::min(add_to_taken(0), count_);
}

void TaskQueue::close() {
  if (window_) MPI_Win_free(&window_->handle);
  window_.reset();
  taken_ = count_;
}

}  // namespace lilliput
