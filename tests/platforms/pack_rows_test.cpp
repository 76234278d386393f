#include "platforms/pack_rows.hpp"

#include <catch2/catch.hpp>
#include <vector>

namespace lilliput {
namespace {

TEMPLATE_TEST_CASE("Rows become packs, and packs rows", "[pack]", float, double, std::int32_t) {
  using T = TestType;
  std::vector<Row<T>> table(50);
  for (int i = 0; i < 50; ++i) table[i] = {T(i), T(100 + i), T(200 + i), T(300 + i)};
  const Ints indices = Ints::generate([](int lane) { return 7 * lane % 50; });
  const Row<Pack<T>> fields = look_up(table.data(), indices);
  T total = 0;
  for (int lane = 0; lane < lanes; ++lane) {
    total += T(indices[lane]);
    CHECK(fields.x[lane] == T(indices[lane]));
    CHECK(fields.w[lane] == T(300 + indices[lane]));
  }
  int visited = 0;
  for_each_row(fields, [&](int lane, RowVector<T> row) {
    CHECK(lane == visited++);
    for (int k = 0; k < 4; ++k) CHECK(row.vector[k] == T(100 * k + indices[lane]));
  });
  CHECK(visited == lanes);
  for (int k = 0; k < 4; ++k) CHECK(sum_of_rows(fields).vector[k] == total + T(100 * k * lanes));
}

TEMPLATE_TEST_CASE("A square of packs is transposed", "[pack]", float, double) {
  using Line = Pack<TestType>;
  transpose_square(
      [](int row) { return Line::generate([=](int lane) { return 100 * row + lane; }); },
      [](int row, Line values) {
        for (int lane = 0; lane < lanes; ++lane) CHECK(values[lane] == TestType(100 * lane + row));
      });
}

TEST_CASE("Tables of any size are looked up", "[pack]") {
  const int size = GENERATE(1, lanes, lanes + 1, 2 * lanes, 70);
  std::vector<float> table(70);
  for (int i = 0; i < size; ++i) table[i] = static_cast<float>(i * i);
  const Ints indices = Ints::generate([&](int lane) { return size - 1 - 3 * lane % size; });
  const Floats found = look_up(table.data(), size, indices);
  for (int lane = 0; lane < lanes; ++lane) {
    CHECK(found[lane] == table[indices[lane]]);
    CHECK(look_up_cyclic<32>(table.data(), indices)[lane] == table[indices[lane] % 32]);
    CHECK(look_up_cyclic<8>(table.data(), indices)[lane] == table[indices[lane] % 8]);
  }
}

TEST_CASE("Rows round to the nearest integers", "[pack]") {
  const auto values = RowVector<float>::of(2.5F, -0.7F, 3.5F, -0x1p30F);
  const std::int64_t expected[4] = {2, -1, 4, -(1 << 30)};
  Row<std::int64_t> sum{10, 20, 30, 40};
  add_nearest_integers(sum, values);
  CHECK(std::vector{sum.x, sum.y, sum.z, sum.w} ==
        std::vector<std::int64_t>{12, 19, 34, 40 - (1 << 30)});
  for (int k = 0; k < 4; ++k) {
    CHECK(nearest_integers(values).vector[k] == expected[k]);
    CHECK(nearest_wide_integers(values).vector[k] == expected[k]);
  }
  CHECK(nearest_wide_integers(RowVector<float>::all(-0x1p50F)).vector[1] ==
        -(std::int64_t{1} << 50));
}

TEST_CASE("Kept lanes are stored in order", "[pack]") {
  constexpr std::uint32_t bits = 0xb36d;
  std::vector<std::int32_t> expected;
  for (int lane = 0; lane < lanes; ++lane) {
    if ((bits >> lane & 1) != 0) expected.push_back(lane);
  }
  std::vector<std::int32_t> stored(lanes);
  stored.resize(
      store_kept(Mask::from_bits(bits), Ints::generate([](int i) { return i; }), stored.data()));
  CHECK(stored == expected);
}

}  // namespace
}  // namespace lilliput
