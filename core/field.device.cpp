#include "core/field.hpp"

#include <algorithm>

namespace lilliput {
namespace {

std::vector<float> without_halo(const Exec& exec, const Field& field, const CellBox& part) {
  const CellBox box = {{0, 0, 0}, {part.size(0), part.size(1), part.size(2)}};
  const auto dense = allocate<float>("field::dense", box.cells());
  for_each_cell(
      exec, "core::field::without_halo", box,
      KOKKOS_LAMBDA(int x, int y, int z) { dense[box.index(x, y, z)] = field(x, y, z); });
  return download(exec, dense);
}

}  // namespace

std::vector<float> collect(const Exec& exec, const Group& group, const Decomposition& decomposition,
                           const Field& field) {
  std::vector<float> values = without_halo(exec, field, decomposition.part(group.index()));
  if (!group.is_first()) {
    group.send(values.data(), values.size() * sizeof(float), 0);
    return {};
  }
  CellBox whole = decomposition.part(group.count() - 1);
  std::fill_n(whole.low, 3, 0);
  std::vector<float> all(whole.cells());
  for (int rank = 0; rank < group.count(); ++rank) {
    const CellBox part = decomposition.part(rank);
    values.resize(part.cells());
    if (rank > 0) group.receive(values.data(), values.size() * sizeof(float), rank);
    for (int x = part.low[0]; x < part.high[0]; ++x) {
      for (int y = part.low[1]; y < part.high[1]; ++y) {
        std::copy_n(&values[part.index(x, y, part.low[2])], part.size(2),
                    &all[whole.index(x, y, part.low[2])]);
      }
    }
  }
  return all;
}

}  // namespace lilliput
