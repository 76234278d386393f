#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "core/group.hpp"

namespace lilliput {

/// Hands the tasks 0 to count - 1, in order, to whichever crew of ranks asks next. No rank is set
/// aside to manage it: the count of tasks taken lies in the first rank's memory, where the others
/// reach it.
class TaskQueue {
 public:
  /// Collective over `all`, of which `crew` is this rank's part.
  TaskQueue(const Group& all, Group crew, std::int64_t count);
  ~TaskQueue();
  TaskQueue(const TaskQueue&) = delete;
  TaskQueue& operator=(const TaskQueue&) = delete;

  /// Collective over the crew. Nothing when all are taken.
  std::optional<std::int64_t> take();

  /// The first rank should call this now and then while it works: a network without remote memory
  /// access serves the others only then. Gives how many tasks are taken.
  std::int64_t serve();

  /// Collective over `all`, when no more will be taken.
  void close();

 private:
  std::int64_t add_to_taken(std::int64_t amount);

  struct Window;
  std::unique_ptr<Window> window_;
  Group crew_;
  std::int64_t count_;
  std::int64_t taken_ = 0;  ///< where there is one crew, and so no window
};

}  // namespace lilliput
