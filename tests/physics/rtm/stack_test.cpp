#include "physics/rtm/stack.hpp"

#include <algorithm>
#include <catch2/catch.hpp>

namespace lilliput::rtm {
namespace {

constexpr Box row{{0, 0, 0}, {1, 1, 3}};

Stack stack_of(const std::vector<float>& term, const std::vector<double>& gains, int place) {
  for (const double gain : gains) place = std::max(place, Stack::place_of(term, gain));
  Stack stack;
  stack.reset(row, place);
  for (const double gain : gains) stack.add(row, term.data(), gain);
  return stack;
}

TEST_CASE("Stacks of any order and grouping add up to the same digits", "[rtm][stack]") {
  const std::vector term{1.0F, -0.3F, 1e-9F};
  std::vector gains{-7e-13, 0.0, 0.01, 3e9, 5e9};
  const Stack expected = stack_of(term, gains, Stack::no_place);
  std::vector<float> total(3);
  expected.total(total.data());
  CHECK(total[1] == Approx(-2.4e9));
  do {
    const Stack part = stack_of(term, {gains[0], gains[1]}, Stack::no_place);
    Stack whole = stack_of(term, {gains[2], gains[3], gains[4]}, part.place());
    whole.add(row, part.place(), part.digits());
    REQUIRE(std::equal(whole.digits(), whole.digits() + 6, expected.digits()));
  } while (std::next_permutation(gains.begin(), gains.end()));
}

TEST_CASE("A stack takes the part of a term that lies in its box", "[rtm][stack]") {
  const std::vector term{1.0F, 2.0F, 3.0F, 4.0F, 5.0F, 6.0F};
  Stack stack(GENERATE(Stack::Threads::all, Stack::Threads::callers));
  stack.reset({{5, 0, 2}, {7, 1, 5}}, Stack::place_of(term, 0.5));
  stack.add({{4, 0, 1}, {6, 1, 4}}, term.data(), 0.5);
  std::vector<float> total(6, -1);
  stack.total(total.data());
  CHECK(total == std::vector<float>{2.5, 3, 0, 0, 0, 0});
}

}  // namespace
}  // namespace lilliput::rtm
