#include "platforms/phases.hpp"

#include <catch2/catch.hpp>
#include <vector>

#include "core/array.hpp"
#include "core/runtime.hpp"

namespace lilliput {
namespace {

/// Each phase reverses the row before, and adds one.
struct Reversals {
  static constexpr int phases = 3;
  static constexpr int size = 700;
  int* rows;
  bool due;

  LILLIPUT_INLINE bool wanted() const { return due; }
  LILLIPUT_INLINE static int count(int /*phase*/) { return size; }
  LILLIPUT_INLINE void operator()(int phase, int i) const {
    rows[(phase + 1) * size + i] += phase == 0 ? i : rows[(phase + 1) * size - 1 - i] + 1;
  }
};

TEST_CASE("Each phase sees all of the one before, launch after launch", "[block]") {
  start_back_end();
  const Exec exec;
  const auto counters = zeros<PhaseCounters>(exec, "counters", 1);
  for (const bool due : {true, false, true}) {
    const auto rows = zeros<int>(exec, "rows", 4 * Index{Reversals::size});
    for_each_in_phases(exec, "test::phases", 500, counters.data(), Reversals{rows.data(), due});
    const std::vector<int> found = download(exec, rows);
    for (int i = 0; i < Reversals::size; ++i) {
      REQUIRE(found[3 * Reversals::size + i] == (due ? i + 2 : 0));
    }
  }
}

}  // namespace
}  // namespace lilliput
