#include <algorithm>
#include <atomic>
#include <catch2/catch.hpp>
#include <stdexcept>
#include <vector>

#include "core/host_loop.hpp"
#include "core/thread_pool.hpp"

namespace lilliput {

TEST_CASE("Host runs cover every index once, and pass on an exception", "[core][threads]") {
  std::vector<int> visits(GENERATE(0, 1, 37));
  for_each_run_on_host("test", static_cast<Index>(visits.size()), [&](Index first, Index last) {
    for (Index i = first; i < last; ++i) ++visits[i];
  });
  CHECK(std::all_of(visits.begin(), visits.end(), [](int count) { return count == 1; }));
  CHECK_THROWS_AS(
      for_each_run_on_host("test", 5, [](Index, Index) { throw std::range_error("no"); }),
      std::range_error);
}

TEST_CASE("A pool runs its tasks, and their futures carry failures", "[core][threads]") {
  std::atomic<int> sum = 0;
  ThreadPool pool(3);
  std::future<void> failed = pool.submit([](int) { throw std::range_error("no"); });
  std::vector<std::future<void>> done;
  for (int term = 1; term <= 100; ++term)
    done.push_back(pool.submit([&sum, term](int) { sum += term; }));
  for (std::future<void>& task : done) task.get();
  CHECK(sum == 5050);
  CHECK_THROWS_AS(failed.get(), std::range_error);
}

}  // namespace lilliput
