#include "core/host_loop.hpp"

#include <exception>
#include <mutex>

#include "core/runtime.hpp"
#include "platforms/host_threads.hpp"

namespace lilliput {

void for_each_run_on_host(const std::string& label, Index count,
                          const std::function<void(Index first, Index last)>& work) {
  start_back_end();
  std::mutex failing;
  std::exception_ptr failure;
  Index failed_run = count;
  share_among_threads(label, count, [&](Index first, Index last) {
    try {
      work(first, last);
    } catch (...) {
      const std::lock_guard lock(failing);
      if (first < failed_run) failure = std::current_exception();
      failed_run = min(failed_run, first);
    }
  });
  if (failure) std::rethrow_exception(failure);
}

}  // namespace lilliput
