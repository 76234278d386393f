// These hold for any number of ranks; CTest runs them alone and on two.
#include "core/ranks.hpp"

#include <catch2/catch.hpp>
#include <vector>

namespace lilliput {
namespace {

TEST_CASE("Ranks pool integers and share bytes", "[ranks]") {
  const std::int64_t count = ranks::count();
  std::vector<std::int64_t> values = {1, ranks::index()};
  ranks::sum(values.data(), values.size());
  CHECK(values == std::vector{count, count * (count - 1) / 2});
  CHECK(ranks::smallest(-ranks::index()) == 1 - count);

  int word = ranks::index();
  ranks::broadcast(&word, sizeof word, ranks::count() - 1);
  CHECK(word == count - 1);
  CHECK(ranks::local_index() == ranks::index());
}

}  // namespace
}  // namespace lilliput
