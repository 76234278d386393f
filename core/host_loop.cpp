#include "core/host_loop.hpp"

#include <exception>
#include <vector>

#include "core/launch.hpp"
#include "core/runtime.hpp"
#include "platforms/machine.hpp"

namespace lilliput {

void for_each_run_on_host(const std::string& label, Index count,
                          const std::function<void(Index first, Index last)>& work) {
  start_back_end();
  const Index runs = min<Index>(count, host_threads());
  std::vector<std::exception_ptr> failures(runs);
  for_each_on_host(label, runs, [&](Index run) {
    try {
      work(count * run / runs, count * (run + 1) / runs);
    } catch (...) {
      failures[run] = std::current_exception();
    }
  });
  for (const auto& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

}  // namespace lilliput
