#include "physics/md/regions/crew.hpp"

#include <algorithm>
#include <array>
#include <catch2/catch.hpp>

#include "core/runtime.hpp"

namespace lilliput::md {
namespace {

TEST_CASE("A crew takes every task once, and the stages of a chain in turn", "[md][regions]") {
  start_back_end();
  constexpr int stage_count = 5;
  constexpr int loose = 3;
  constexpr std::array<int, stage_count> sizes{37, 0, 3, 200, 20};
  Crew crew{Group()};
  std::array<Tasks, stage_count> tasks;
  for (int round = 0; round < 5; ++round) {
    std::array<std::atomic<int>, stage_count> done{};
    std::array<std::array<std::atomic<int>, 200>, stage_count> visits{};
    std::atomic<int> too_early = 0;
    std::vector<Stage> stages;
    for (int stage = 0; stage < stage_count; ++stage) {
      const auto work = [&, stage](int /*worker*/, int task) {
        for (int before = 0; before < stage && stage != loose; ++before) {
          if (done[before] != sizes[before]) ++too_early;
        }
        ++visits[stage][task - 10];
        ++done[stage];
      };
      tasks[stage].deal({10, 10 + sizes[stage]});
      stages.push_back({&tasks[stage], work, {}, stage == loose});
    }
    crew.run("md::crew_test::run", stages);
    CHECK(too_early == 0);
    for (int stage = 0; stage < stage_count; ++stage) {
      CHECK(std::count(visits[stage].begin(), visits[stage].end(), 1) == sizes[stage]);
    }
  }
}

}  // namespace
}  // namespace lilliput::md
