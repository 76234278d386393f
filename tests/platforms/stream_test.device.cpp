#include "platforms/stream.hpp"

#include <array>
#include <catch2/catch.hpp>

#include "core/array.hpp"

namespace lilliput {
namespace {

constexpr Index size = 100'000;

struct Ballast {
  int words[200];
};

/// x = factor x + y. The ballast takes the kernel's captures past 512 bytes.
void scale_and_add(const Exec& exec, const Array<int>& x, int factor, const Array<int>& y) {
  Ballast ballast{};
  ballast.words[199] = factor;
  for_each(
      exec, "test::scale_and_add", size,
      KOKKOS_LAMBDA(Index i) { x[i] = ballast.words[199] * x[i] + y[i]; });
}

TEST_CASE("An event orders two streams, and the host", "[stream]") {
  const Stream producer;
  const Stream copier(Stream::Priority::urgent);
  const auto ones = upload(producer.exec(), "ones", std::vector<int>(size, 1));
  const auto x = zeros<int>(producer.exec(), "x", size);
  const auto pinned = allocate<int, PinnedSpace>("pinned", size);
  for (int i = 0; i < 20; ++i) scale_and_add(producer.exec(), x, 2, ones);

  const Event produced;
  produced.record(producer.exec());
  produced.hold(copier.exec());
  copy(copier.exec(), pinned, x);
  const Event copied;
  copied.record(copier.exec());
  copied.wait();

  CHECK(copied.reached());
  CHECK(std::count(pinned.data(), pinned.data() + size, (1 << 20) - 1) == size);
}

TEST_CASE("A graph runs at each replay and only then, on both of its streams", "[stream]") {
  const Stream main;
  const Stream side;
  const Exec& exec = main.exec();
  const auto ones = upload(exec, "ones", std::vector<int>(size, 1));
  const auto x = zeros<int>(exec, "x", size);
  const auto y = zeros<int>(exec, "y", size);
  const Event forked;
  const Event joined;
  const Graph graph(exec, [&] {
    forked.record(exec);
    forked.hold(side.exec());
    scale_and_add(side.exec(), y, 1, ones);
    joined.record(side.exec());
    joined.hold(exec);
    scale_and_add(exec, x, 10, y);
  });
  CHECK(download(exec, x).back() == 0);

  for (int i = 0; i < 4; ++i) graph.replay();
  CHECK(download(exec, x) == std::vector<int>(size, 1234));
}

}  // namespace
}  // namespace lilliput
