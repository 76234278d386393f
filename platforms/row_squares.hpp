// Between rows of four doubles and arrays of their fields, four rows at a time.
#pragma once

#include "platforms/pack_rows.hpp"

namespace lilliput {
namespace detail {

template <int... Source>
RowVector<double> mix(RowVector<double> a, RowVector<double> b) {
#if defined(__clang__)
  return {__builtin_shufflevector(a.vector, b.vector, Source...)};
#else
  return {__builtin_shuffle(a.vector, b.vector, RowVector<std::int64_t>::Vector{Source...})};
#endif
}

}  // namespace detail

/// Transposes the square whose rows are `row_of(i)`, and gives its rows to `store(i, row)`.
template <class RowOf, class Store>
LILLIPUT_INLINE void transpose_doubles(const RowOf& row_of, const Store& store) {
  using detail::mix;
  const RowVector<double> rows[4] = {row_of(0), row_of(1), row_of(2), row_of(3)};
  const auto even_low = mix<0, 4, 2, 6>(rows[0], rows[1]);
  const auto odd_low = mix<1, 5, 3, 7>(rows[0], rows[1]);
  const auto even_high = mix<0, 4, 2, 6>(rows[2], rows[3]);
  const auto odd_high = mix<1, 5, 3, 7>(rows[2], rows[3]);
  store(0, mix<0, 1, 4, 5>(even_low, even_high));
  store(1, mix<0, 1, 4, 5>(odd_low, odd_high));
  store(2, mix<2, 3, 6, 7>(even_low, even_high));
  store(3, mix<2, 3, 6, 7>(odd_low, odd_high));
}

}  // namespace lilliput
