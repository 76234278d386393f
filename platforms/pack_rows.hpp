// Arithmetic along a row of four numbers, and the way between rows in memory and packs of their
// fields. The CUDA compiler must not read this file.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <functional>

#include "platforms/pack_lanes.hpp"
#include "platforms/row.hpp"

namespace lilliput {

/// Four values in one vector, whatever the width of a pack; in a scalar build, four scalars.
template <class T>
struct RowVector {
  // NOLINTBEGIN(modernize-use-using): GCC drops the attributes from a dependent alias.
  typedef T Vector __attribute__((vector_size(4 * sizeof(T))));
  typedef T Unaligned __attribute__((vector_size(4 * sizeof(T)), aligned(alignof(T)), may_alias));
  // NOLINTEND(modernize-use-using)
  Vector vector;

  static RowVector of(T x, T y, T z, T w) { return {Vector{x, y, z, w}}; }
  static RowVector all(T value) { return {value - Vector{}}; }
  static RowVector load(const T* values) { return {*reinterpret_cast<const Unaligned*>(values)}; }
  static RowVector load(const Row<T>& row) { return {load_aligned_vector<Vector>(&row)}; }
  void store(T* values) const { *reinterpret_cast<Unaligned*>(values) = vector; }
  void store(Row<T>& row) const { store_aligned_vector(&row, vector); }

  /// Converts each value as a cast would.
  template <class To>
  RowVector<To> as() const {
    return {__builtin_convertvector(vector, typename RowVector<To>::Vector)};
  }

  friend RowVector operator+(RowVector a, RowVector b) { return combine(a, b, std::plus<>()); }
  friend RowVector operator-(RowVector a, RowVector b) { return combine(a, b, std::minus<>()); }
  friend RowVector operator*(RowVector a, RowVector b) {
    return combine(a, b, std::multiplies<>());
  }

 private:
  template <class Operation>
  static RowVector combine(RowVector a, RowVector b, Operation operation) {
    if constexpr (lanes == 1) {
      const auto at = [&](int i) { return operation(T{a.vector[i]}, T{b.vector[i]}); };
      return {Vector{at(0), at(1), at(2), at(3)}};
    } else {
      return {operation(a.vector, b.vector)};
    }
  }
};

/// The nearest integers, for values below 2^51 in size; larger ones give other large integers.
/// Adding 1.5 x 2^52 to a double leaves such an integer in its low bits.
inline RowVector<std::int64_t> nearest_wide_integers(RowVector<float> values) {
#if defined(__AVX512DQ__) && defined(__AVX512VL__) && !defined(LILLIPUT_SCALAR)
  return bit_cast<RowVector<std::int64_t>>(_mm256_cvtps_epi64(values.vector));
#else
  const auto magic = RowVector<double>::all(0x1.8p52);
  using Words = RowVector<std::uint64_t>;
  return bit_cast<RowVector<std::int64_t>>(bit_cast<Words>(values.as<double>() + magic) -
                                           bit_cast<Words>(magic));
#endif
}

inline RowVector<std::int64_t> nearest_wide_integers(RowVector<double> values) {
  const auto at = [&](int i) { return nearest_integer(values.vector[i]); };
  return {RowVector<std::int64_t>::Vector{at(0), at(1), at(2), at(3)}};
}

/// An overflow, as in a run that blows up, wraps round.
inline void add_words(Row<std::int64_t>& sum, RowVector<std::int64_t> term) {
  using Words = RowVector<std::uint64_t>;
  auto& words = reinterpret_cast<Row<std::uint64_t>&>(sum);
  (Words::load(words) + bit_cast<Words>(term)).store(words);
}

template <class T>
void add_nearest_integers(Row<std::int64_t>& sum, RowVector<T> values) {
  add_words(sum, nearest_wide_integers(values));
}

#if defined(__POWER8_VECTOR__) && defined(__LITTLE_ENDIAN__) && !defined(LILLIPUT_SCALAR)
/// In halves: GCC takes a vector of 32 bytes through the stack.
inline void add_nearest_integers(Row<std::int64_t>& sum, RowVector<float> values) {
  using Words = unsigned long long __attribute__((vector_size(16)));
  const auto add = [](std::int64_t* to, auto two) {
    store_aligned_vector(to, load_aligned_vector<Words>(to) + Words(vec_signed(two)));
  };
  const isa::Floats whole = isa::rint(values.vector);
  add(&sum.x, vec_doubleh(whole));
  add(&sum.z, vec_doublel(whole));
}
#endif

/// The nearest integers of the same width.
inline RowVector<std::int32_t> nearest_integers(RowVector<float> values) {
#if defined(__AVX2__) && defined(__FMA__) && !defined(LILLIPUT_SCALAR)
  return bit_cast<RowVector<std::int32_t>>(_mm_cvtps_epi32(values.vector));
#elif defined(__POWER8_VECTOR__) && defined(__LITTLE_ENDIAN__) && !defined(LILLIPUT_SCALAR)
  return RowVector<float>{isa::rint(values.vector)}.as<std::int32_t>();
#else
  return nearest_wide_integers(values).as<std::int32_t>();
#endif
}

inline RowVector<std::int64_t> nearest_integers(RowVector<double> values) {
  return nearest_wide_integers(values);
}

namespace detail {

/// The pack of the quads `quad_of(first)`, `quad_of(first + 4)`, and so on.
template <class Function>
LILLIPUT_INLINE Floats join_quads(const Function& quad_of, int first) {
  const auto quad = [&](int i) {
    return bit_cast<RowVector<float>>(quad_of(first + 4 * i)).vector;
  };
#if defined(__AVX2__) && defined(__FMA__) && !defined(LILLIPUT_SCALAR)
#if defined(__AVX512F__) && defined(__AVX512DQ__) && defined(__AVX512BW__)
  __m512 all = _mm512_maskz_broadcast_f32x4(isa::every_lane, quad(0));
  all = _mm512_mask_broadcast_f32x4(all, 0x00f0, quad(1));
  all = _mm512_mask_broadcast_f32x4(all, 0x0f00, quad(2));
  return Floats::of(_mm512_mask_broadcast_f32x4(all, 0xf000, quad(3)));
#else
  return Floats::of(_mm256_set_m128(quad(1), quad(0)));
#endif
#else
  return Floats::generate([values = quad(0)](int lane) { return values[lane]; });
#endif
}

/// Within each quad, runs of `Run` lanes from two packs in turn, from its low or high half.
template <int Run, int Half>
struct Interleave {
  static constexpr int source(int lane) {
    const int run = lane % 4 / Run;
    return run % 2 * lanes + lane / 4 * 4 + 2 * Half + run / 2 + lane % Run;
  }
};

/// Transposes each 4 x 4 block of the four packs.
template <class T>
LILLIPUT_INLINE Row<Pack<T>> transpose_quads(const Row<Pack<T>>& in) {
  const Pack<T> a = lilliput::shuffle<Interleave<1, 0>>(in.x, in.y);
  const Pack<T> b = lilliput::shuffle<Interleave<1, 1>>(in.x, in.y);
  const Pack<T> c = lilliput::shuffle<Interleave<1, 0>>(in.z, in.w);
  const Pack<T> d = lilliput::shuffle<Interleave<1, 1>>(in.z, in.w);
  return {lilliput::shuffle<Interleave<2, 0>>(a, c), lilliput::shuffle<Interleave<2, 1>>(a, c),
          lilliput::shuffle<Interleave<2, 0>>(b, d), lilliput::shuffle<Interleave<2, 1>>(b, d)};
}

/// One of two rows after they trade the lanes that differ from their own number in `Bit`.
template <int Bit, bool Second>
struct Trade {
  static constexpr int source(int lane) {
    return ((lane & Bit) != 0 ? lanes : 0) + (Second ? lane | Bit : lane & ~Bit);
  }
};

template <int Bit, class T>
void trade_lanes([[maybe_unused]] Pack<T>* rows) {
  if constexpr (Bit > 0) {
    LILLIPUT_UNROLL
    for (int row = 0; row < lanes; ++row) {
      if ((row & Bit) != 0) continue;
      const Pack<T> first = lilliput::shuffle<Trade<Bit, false>>(rows[row], rows[row | Bit]);
      rows[row | Bit] = lilliput::shuffle<Trade<Bit, true>>(rows[row], rows[row | Bit]);
      rows[row] = first;
    }
    trade_lanes<Bit / 2>(rows);
  }
}

template <class T>
inline constexpr bool transposes_in_registers = lanes >= 4 && sizeof(T) == sizeof(float);

}  // namespace detail

/// Transposes the square whose rows are `row_of(i)`, and gives its rows to `store(i, row)`.
template <class RowOf, class Store>
void transpose_square(const RowOf& row_of, const Store& store) {
  using Line = decltype(row_of(0));
  Line rows[lanes];
  LILLIPUT_UNROLL
  for (int i = 0; i < lanes; ++i) rows[i] = row_of(i);
  if constexpr (sizeof(Line) == sizeof(Floats)) {
    detail::trade_lanes<lanes / 2>(rows);
    LILLIPUT_UNROLL
    for (int i = 0; i < lanes; ++i) store(i, rows[i]);
  } else {
    for (int i = 0; i < lanes; ++i)
      store(i, Line::generate([&](int lane) { return rows[lane][i]; }));
  }
}

/// The four fields of the rows `quad_of(lane)`.
template <class T, class Function>
LILLIPUT_INLINE Row<Pack<T>> rows_to_packs(const Function& quad_of) {
  if constexpr (detail::transposes_in_registers<T>) {
    const auto joined = [&](int first) {
      return bit_cast<Pack<T>>(detail::join_quads(quad_of, first));
    };
    return detail::transpose_quads<T>({joined(0), joined(1), joined(2), joined(3)});
  } else {
    Row<Pack<T>> fields{};
    for (int lane = 0; lane < lanes; ++lane) {
      const RowVector<T> row = quad_of(lane);
      fields.x.vector[lane] = row.vector[0];
      fields.y.vector[lane] = row.vector[1];
      fields.z.vector[lane] = row.vector[2];
      fields.w.vector[lane] = row.vector[3];
    }
    return fields;
  }
}

/// Four packs, laid out in memory so that each lane's row can be read whole.
template <class T>
class PacksAsRows {
 public:
  PacksAsRows() = default;
  explicit PacksAsRows(const Row<Pack<T>>& fields) {
    if constexpr (detail::transposes_in_registers<T>) {
      const Row<Pack<T>> rows = detail::transpose_quads(fields);
      rows.x.store(values_);
      rows.y.store(values_ + lanes);
      rows.z.store(values_ + 2 * lanes);
      rows.w.store(values_ + 3 * lanes);
    } else {
      for (int lane = 0; lane < lanes; ++lane) {
        RowVector<T>::of(fields.x[lane], fields.y[lane], fields.z[lane], fields.w[lane])
            .store(values_ + start_of(lane));
      }
    }
  }

  RowVector<T> operator[](int lane) const { return RowVector<T>::load(values_ + start_of(lane)); }

 private:
  static constexpr int start_of(int lane) { return lane % 4 * lanes + lane / 4 * 4; }
  alignas(64) T values_[4 * lanes];
};

/// Calls `use(lane, row)` with each lane's row of the four fields.
template <class T, class Use>
void for_each_row(const Row<Pack<T>>& fields, const Use& use) {
  if constexpr (lanes == 4 && detail::transposes_in_registers<T>) {
    // Not const: GCC 12 would then keep it on the stack.
    Row<Pack<T>> rows = detail::transpose_quads(fields);
    use(0, RowVector<T>{rows.x.vector});
    use(1, RowVector<T>{rows.y.vector});
    use(2, RowVector<T>{rows.z.vector});
    use(3, RowVector<T>{rows.w.vector});
  } else {
    const PacksAsRows<T> rows(fields);
    LILLIPUT_UNROLL
    for (int lane = 0; lane < lanes; ++lane) use(lane, rows[lane]);
  }
}

/// One lane of a pack that lies in memory, as an index. A load costs less than an extraction.
inline std::uint32_t lane_in_memory(const Ints& pack, int lane) {
  return reinterpret_cast<const volatile std::uint32_t*>(&pack)[lane];
}

/// The sum over the lanes of each field.
template <class T>
RowVector<T> sum_of_rows(const Row<Pack<T>>& fields) {
  if constexpr (detail::transposes_in_registers<T>) {
    const Row<Pack<T>> rows = detail::transpose_quads(fields);
    Pack<T> total = (rows.x + rows.y) + (rows.z + rows.w);
    if constexpr (lanes > 8) total += exchange<8 % lanes>(total);
    if constexpr (lanes > 4) total += exchange<4 % lanes>(total);
    return RowVector<T>::of(total[0], total[1], total[2], total[3]);
  } else {
    return RowVector<T>::of(sum(fields.x), sum(fields.y), sum(fields.z), sum(fields.w));
  }
}

/// The fields of the rows table[indices[lane]].
template <class T>
LILLIPUT_INLINE Row<Pack<T>> look_up(const Row<T>* table, Ints indices) {
  const Ints offsets = indices * int{sizeof(Row<T>)};
  const auto* const bytes = reinterpret_cast<const char*>(table);
  return rows_to_packs<T>([&](int lane) {
    return RowVector<T>::load(
        *reinterpret_cast<const Row<T>*>(bytes + lane_in_memory(offsets, lane)));
  });
}

/// Lane i is table[indices[i]]. The table is aligned to a pack, and holds `size` entries and room
/// for two packs at least.
template <class T>
Pack<T> look_up(const T* table, int size, Ints indices) {
  if constexpr (detail::transposes_in_registers<T>) {
    const Pack<T> low = permute(Pack<T>::load_aligned(table), indices);
    if (size <= lanes) return low;
    if (size <= 2 * lanes) {
      return select(indices < lanes, low, permute(Pack<T>::load_aligned(table + lanes), indices));
    }
  }
  return gather(table, indices);
}

/// Lane i is table[indices[i] % Size]: one instruction for 32 entries with AVX-512, or 8 with AVX2.
template <int Size>
Floats look_up_cyclic(const float* table, Ints indices) {
#if defined(__AVX512F__) && defined(__AVX512DQ__) && defined(__AVX512BW__) && \
    !defined(LILLIPUT_SCALAR)
  if constexpr (Size == 32) {
    return Floats::of(_mm512_permutex2var_ps(Floats::load(table).vector, __m512i(indices.vector),
                                             Floats::load(table + lanes).vector));
  }
#elif defined(__AVX2__) && defined(__FMA__) && !defined(LILLIPUT_SCALAR)
  if constexpr (Size == lanes) return permute(Floats::load(table), indices);
#endif
  return gather(table, indices & (Size - 1));
}

namespace detail {

/// For each mask of eight lanes, the numbers of those that it names, a byte each.
inline constexpr auto kept_lanes = [] {
  std::array<std::uint64_t, 256> numbers{};
  for (unsigned bits = 0; bits < numbers.size(); ++bits) {
    for (int lane = 7; lane >= 0; --lane) {
      if ((bits >> lane & 1) != 0) numbers[bits] = numbers[bits] << 8 | lane;
    }
  }
  return numbers;
}();

}  // namespace detail

/// Stores the lanes of `values` that `keep` names, in order, and may write a whole pack. Gives
/// their number.
inline int store_kept(Mask keep, Ints values, std::int32_t* to) {
#if defined(__AVX512F__) && defined(__AVX512DQ__) && defined(__AVX512BW__) && \
    !defined(LILLIPUT_SCALAR)
  _mm512_storeu_si512(to, _mm512_maskz_compress_epi32(keep.flags, __m512i(values.vector)));
  return count_bits(keep.bits());
#elif defined(__AVX2__) && defined(__FMA__) && !defined(LILLIPUT_SCALAR)
  const auto numbers = static_cast<long long>(detail::kept_lanes[keep.bits()]);
  permute(values, bit_cast<Ints>(_mm256_cvtepu8_epi32(_mm_cvtsi64_si128(numbers)))).store(to);
  return count_bits(keep.bits());
#else
  const std::uint32_t bits = keep.bits();
  int count = 0;
  LILLIPUT_UNROLL
  for (int lane = 0; lane < lanes; ++lane) {
    to[count] = values[lane];
    count += static_cast<int>(bits >> lane & 1);
  }
  return count;
#endif
}

}  // namespace lilliput
