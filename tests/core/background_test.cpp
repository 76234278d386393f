#include "core/background.hpp"

#include <catch2/catch.hpp>
#include <numeric>
#include <stdexcept>
#include <vector>

namespace lilliput {
namespace {

TEST_CASE("Background tasks run in order, all before its end", "[core][background]") {
  std::vector<int> done;
  {
    Background background(10);
    for (int i = 0; i < 200; ++i) background.post(4, [&done, i] { done.push_back(i); });
  }
  std::vector<int> expected(200);
  std::iota(expected.begin(), expected.end(), 0);
  CHECK(done == expected);
}

TEST_CASE("A background task's failure reaches the caller", "[core][background]") {
  Background background(10);
  background.post(100, [] { throw std::runtime_error("disk full"); });
  CHECK_THROWS_WITH(background.finish(), "disk full");
  CHECK_THROWS_WITH(background.post(0, [] {}), "disk full");
}

}  // namespace
}  // namespace lilliput
