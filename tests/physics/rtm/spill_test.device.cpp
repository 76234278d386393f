#include "physics/rtm/spill.hpp"

#include <catch2/catch.hpp>
#include <numeric>
#include <random>

#include "tests/physics/rtm/scene.hpp"

namespace lilliput::rtm {
namespace {

constexpr std::size_t page = Scratch::alignment;

/// Item n is filled with the byte n + 1. The forecasts are `foresight` times the truth.
void make_items(Spill& spill, const std::vector<std::size_t>& sizes, double foresight) {
  const Exec exec;
  spill.clear();
  for (auto size = sizes.begin(); size != sizes.end(); ++size) {
    const std::vector bytes(*size, static_cast<std::byte>(spill.items() + 1));
    copy_bytes(exec, spill.reserve(*size), bytes.data(), *size);
    exec.fence();
    spill.commit(foresight * std::accumulate(size + 1, sizes.end(), 0.0));
  }
}

void require_pass(Spill& spill, const std::vector<std::size_t>& sizes) {
  const Exec exec;
  for (int item = spill.items() - 1; item >= 0; --item) {
    std::vector<std::byte> bytes(sizes[item]);
    copy_bytes(exec, bytes.data(), spill.fetch(item), bytes.size());
    exec.fence();
    REQUIRE((bytes == std::vector(bytes.size(), static_cast<std::byte>(item + 1))));
  }
}

TEST_CASE("A ring of any size gives back its items, whatever was forecast", "[rtm][snapshots]") {
  std::mt19937 random(4);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the test must repeat.
  FakeDisk disk;
  Spill spill(Exec(), disk, GENERATE(3, 7, 20, 100) * page);
  for (const double foresight : {0.0, 1.0, 9.0}) {
    for (int passes = 1; passes <= 3; ++passes) {
      std::vector<std::size_t> sizes(1 + random() % 20);
      for (std::size_t& size : sizes) size = 1 + random() % (3 * page);
      make_items(spill, sizes, foresight);
      for (int pass = 1; pass <= passes; ++pass) {
        if (pass == passes) spill.expect_last_pass();
        require_pass(spill, sizes);
      }
    }
  }
}

TEST_CASE("Only the items that leave the ring are written", "[rtm][snapshots]") {
  FakeDisk disk;
  Spill spill(Exec(), disk, 4 * page);
  const std::vector sizes(10, page);
  make_items(spill, sizes, 1);
  spill.expect_last_pass();
  require_pass(spill, sizes);
  CHECK(spill.bytes_written() == 6 * page);
}

}  // namespace
}  // namespace lilliput::rtm
