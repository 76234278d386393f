// The tests tagged [ranks] hold for any number of ranks; CTest runs them alone and on several.
#include <catch2/catch.hpp>
#include <random>

#include "core/halo_exchange.hpp"
#include "core/placement.hpp"
#include "core/task_queue.hpp"

namespace lilliput {
namespace {

TEST_CASE("Ranks pool integers and share bytes", "[ranks]") {
  const Group world = Group::world();
  const std::int64_t count = world.count();
  std::vector<std::int64_t> values = {1, world.index()};
  world.sum(values.data(), values.size());
  CHECK(values == std::vector{count, count * (count - 1) / 2});
  CHECK(world.largest(world.index()) == count - 1);
  CHECK(world.any(world.index() == count - 1));
  CHECK(world.broadcast(world.index(), world.count() - 1) == count - 1);

  const std::string own(world.index(), 'x');
  const std::vector<std::string> all = world.gather_bytes(own.data(), own.size());
  for (int rank = 0; rank < count; ++rank) CHECK(all[rank] == std::string(rank, 'x'));
}

TEST_CASE("Each task goes to one crew, and to all of that crew", "[ranks]") {
  const Group world = Group::world();
  const Group crew = world.split(world.index() / GENERATE(1, 2));
  constexpr int tasks = 50;
  TaskQueue queue(world, crew, tasks);
  std::vector<std::int32_t> takers(tasks);
  while (const auto task = queue.take()) {
    CHECK(crew.gather(*task) == std::vector(crew.count(), *task));
    if (crew.is_first()) ++takers[*task];
  }
  CHECK(queue.serve() == tasks);
  queue.close();
  world.sum(takers.data(), tasks);
  CHECK(takers == std::vector(tasks, 1));
}

template <class Visit>
void each_cell(const CellBox& box, Visit visit) {
  for (int x = box.low[0]; x < box.high[0]; ++x) {
    for (int y = box.low[1]; y < box.high[1]; ++y) {
      for (int z = box.low[2]; z < box.high[2]; ++z) visit(x, y, z);
    }
  }
}

TEST_CASE("Halos take the neighbours' cells, and nothing else changes", "[ranks]") {
  constexpr int depth = 2;
  const Group world = Group::world();
  const auto n = GENERATE(std::array{9, 10, 11}, std::array{2, 3, 13}, std::array{3, 9, 2});
  const auto cuts = Decomposition::choose({{{n[0], 1, depth}, {n[1], 1, depth}, {n[2], 1, depth}}},
                                          world.count());
  REQUIRE(cuts);
  const CellBox part = cuts->part(world.index());
  const Index row = part.size(2) + 2 * depth;
  const Index plane = row * (part.size(1) + 2 * depth);
  const Index size = plane * (part.size(0) + 2 * depth);
  const Index origin = depth * (plane + row + 1);
  const auto numbered = [&](const CellBox& box) {
    std::vector<float> values(2 * size);
    each_cell(box, [&](int x, int y, int z) {
      const Index i =
          origin + (x - part.low[0]) * plane + (y - part.low[1]) * row + z - part.low[2];
      values[i] = static_cast<float>(1 + (x * n[1] + y) * n[2] + z);
      values[size + i] = -values[i];
    });
    return values;
  };

  const Exec exec;
  const auto array = upload(exec, "fields", numbered(part));
  const HaloExchange::Fields fields = {array.data() + origin, array.data() + size + origin};
  HaloExchange halos(world, *cuts, {depth, true, 2, plane, row});
  halos.start(exec, fields);
  halos.finish(exec, fields);

  CellBox reach = part;
  for (int axis = 0; axis < 3; ++axis) {
    reach.low[axis] = max(0, part.low[axis] - depth);
    reach.high[axis] = min(n[axis], part.high[axis] + depth);
  }
  CHECK(download(exec, array) == numbered(reach));

  Index covered = halos.interior().cells();
  for (const CellBox& slab : halos.rim()) covered += slab.cells();
  CHECK(covered == part.cells());
}

TEST_CASE("A decomposition covers each cell once, within its rules", "[decomposition]") {
  std::mt19937 random(6);
  const auto draw = [&](int most) { return std::uniform_int_distribution(1, most)(random); };
  int possible = 0;
  for (int trial = 0; trial < 100; ++trial) {
    std::array<Decomposition::Axis, 3> axes{};
    for (auto& axis : axes) axis = {draw(20), draw(4), draw(4)};
    const int parts = draw(12);
    const auto cuts = Decomposition::choose(axes, parts);
    if (!cuts) continue;
    ++possible;
    REQUIRE(cuts->parts() == parts);
    std::vector<int> owners(static_cast<std::size_t>(axes[0].cells) * axes[1].cells *
                            axes[2].cells);
    for (int rank = 0; rank < parts; ++rank) {
      const CellBox part = cuts->part(rank);
      each_cell(part, [&](int x, int y, int z) {
        ++owners[(x * axes[1].cells + y) * axes[2].cells + z];
      });
      for (int i = 0; i < 3; ++i) {
        CHECK(part.low[i] % axes[i].granule == 0);
        CHECK(part.size(i) >= min(axes[i].thinnest, axes[i].cells));
      }
    }
    CHECK(owners == std::vector(owners.size(), 1));
  }
  CHECK(possible > 50);
}

TEST_CASE("A cube is cut along all axes, and a rod along its length", "[decomposition]") {
  CHECK(Decomposition::choose({{{64}, {64}, {64}}}, 8)->part(7).cells() == 32 * 32 * 32);
  CHECK(Decomposition::choose({{{64}, {64}, {64}}}, 8)->parts_along(2) == 2);
  CHECK(Decomposition::choose({{{8}, {512}, {8}}}, 8)->parts_along(1) == 8);
  CHECK_FALSE(Decomposition::choose({{{4}, {4}, {4}}}, 5));
}

TEST_CASE("Parts are equal in work, not in cells", "[decomposition]") {
  std::vector<double> work(100, 1);
  std::fill_n(work.begin(), 10, 3);
  const auto cuts = Decomposition::choose({{{100, 1, 1, 0, work}, {1}, {1}}}, 4);
  CHECK(cuts->part(0).size(0) == 10);
  CHECK(cuts->part(3).size(0) == 30);
  // The middle part has two faces to exchange.
  CHECK(Decomposition::choose({{{90, 1, 1, 6}, {1}, {1}}}, 3)->part(1).size(0) == 26);
  // Coarse granules would leave 64 and 36 cells along y.
  CHECK(Decomposition::choose({{{100}, {100, 32}, {1}}}, 4)->parts_along(0) == 4);
}

TEST_CASE("Ranks that were given the same CPUs divide them", "[placement]") {
  const std::vector cpus = {0, 8, 1, 9, 2, 10, 3, 11};
  CHECK(format_cpus(cpus) == "0-3,8-11");
  CHECK(format_cpus(share_of_cpus(cpus, 1, 2)) == "2-3,10-11");
  CHECK(format_cpus(share_of_cpus(cpus, 2, 3)) == "2,10");
  CHECK(share_of_cpus(cpus, 3, 9) == cpus);
}

}  // namespace
}  // namespace lilliput
