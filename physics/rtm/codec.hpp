// Snapshot compression and the imaging condition, for one column of a block or a pack of columns.
//
// `Lanes` names the types `Real`, `Int` and `Word`, and loads and stores them.
#pragma once

#include <cstdint>

#include "physics/rtm/blocks.hpp"
#include "platforms/kokkos.hpp"

namespace lilliput::rtm {

struct Measuring {
  Blocks blocks;
  Quantiser quantiser;
  bool tries_differences;
  const float* field;
  float* peaks;          ///< by block id
  BlockHeader* headers;  ///< `first_word` gets the block's words a column, to be summed later
};

struct Packing {
  Blocks blocks;
  const float* field;
  const BlockHeader* headers;
  std::uint32_t* words;
};

struct Correlating {
  Blocks blocks;
  const BlockHeader* headers;
  const std::uint32_t* words;
  const float* receiver_field;
  float* image;
  float* illumination;  ///< or null
};

/// Each back end has its own traversal of these three.
void measure_blocks(const Exec& exec, const Measuring& job);
void pack_blocks(const Exec& exec, const Packing& job);
void correlate_blocks(const Exec& exec, const Correlating& job);

template <class Lanes>
LILLIPUT_INLINE auto largest_in_column(const Measuring& job, const BlockPlace& place, int lane) {
  typename Lanes::Real largest(0.0F);
  for (int i = 0; i < place.length; ++i) {
    largest = max(largest, abs(Lanes::load(job.field + place.at + lane + i * job.blocks.stride)));
  }
  return largest;
}

/// Turns a column's codes into their differences, or back, one row after another.
template <class Int>
class Differences {
 public:
  LILLIPUT_INLINE Int take(Int code, int row) {
    LILLIPUT_UNROLL
    for (int order = 0; order < difference_order; ++order) {
      const Int before = last_[order];
      last_[order] = code;
      if (order < row) code = code - before;
    }
    return code;
  }

  LILLIPUT_INLINE Int undo(Int code, int row) {
    LILLIPUT_UNROLL
    for (int order = difference_order - 1; order >= 0; --order) {
      if (order < row) code = code + last_[order];
      last_[order] = code;
    }
    return code;
  }

 private:
  Int last_[difference_order] = {Int(0), Int(0), Int(0), Int(0)};
};

/// How many bits each row of a block takes.
struct Widths {
  LILLIPUT_INLINE Widths(const BlockHeader* headers, int block)
      : head_words(static_cast<int>(headers[block].head_words)),
        words(static_cast<int>(headers[block + 1].first_word - headers[block].first_word)) {}

  [[nodiscard]] LILLIPUT_INLINE int of(int row) const {
    const int body = words - head_words;
    return row < difference_order ? min(body + head_words * bits_per_head_word, 31) : body;
  }

  static constexpr int bits_per_head_word = 32 / difference_order;
  int head_words;
  int words;
};

template <class Real>
struct LargestDifferences {
  Real head{0.0F};
  Real body{0.0F};
};

LILLIPUT_INLINE float quantum_for(const Measuring& job, const BlockPlace& place, float largest) {
  // Sources have unit strength, so this is what is left after 10^5 cells of spherical spreading.
  constexpr float faintest_arrival = 1e-6F;
  return max(max(job.peaks[place.id], largest), faintest_arrival) * job.quantiser.resolution;
}

/// Takes in those of one more column, in quanta.
template <class Lanes>
LILLIPUT_INLINE void measure_differences(const Measuring& job, const BlockPlace& place, int lane,
                                         float quantum,
                                         LargestDifferences<typename Lanes::Real>& most) {
  using Real = typename Lanes::Real;
  using Int = typename Lanes::Int;
  const Real per_quantum(1 / quantum);
  Differences<Int> differences;
  for (int i = 0; i < place.length; ++i) {
    const Real value = Lanes::load(job.field + place.at + lane + i * job.blocks.stride);
    const Real size = abs(Real(differences.take(Int(rint(value * per_quantum)), i)));
    if (i < difference_order) most.head = max(most.head, size);
    if (i >= difference_order) most.body = max(most.body, size);
  }
}

/// For integers up to `top` in size: its exponent, a one and a sign.
LILLIPUT_INLINE int bits_for(float top) {
  return top >= 1 ? (bit_cast<std::int32_t>(top) >> 23) - 127 + 2 : 0;
}

LILLIPUT_INLINE BlockHeader choose_header(const Measuring& job, const BlockPlace& place,
                                          float largest,
                                          const LargestDifferences<float>& differences) {
  BlockHeader header{0, largest > 0 ? Quantiser::exact_bits : 0U, 0};
  if (job.quantiser.resolution == 0) return header;
  header.quantum = quantum_for(job, place, largest);
  job.peaks[place.id] = max(job.peaks[place.id], largest);
  const int plain = min(bits_for(rint(largest * (1 / header.quantum))), job.quantiser.most_bits);
  header.first_word = plain;
  if (!job.tries_differences) return header;
  const int body = max(bits_for(differences.body), 1);
  const int head_words =
      divide_up(max(bits_for(differences.head) - body, 1), +Widths::bits_per_head_word);
  if (body + head_words < plain && head_words < 4) {
    header.first_word = body + head_words;
    header.head_words = head_words;
  }
  return header;
}

template <class Lanes>
LILLIPUT_INLINE void pack_column(const Packing& job, int block, const BlockPlace& place, int lane) {
  using Real = typename Lanes::Real;
  using Int = typename Lanes::Int;
  using Word = typename Lanes::Word;
  const BlockHeader header = job.headers[block];
  const Widths widths(job.headers, block);
  if (widths.words == 0) return;
  const float* values = job.field + place.at + lane;
  std::uint32_t* words = job.words + Index{header.first_word} * block_width + lane;
  if (widths.words == Quantiser::exact_bits) {
    for (int i = 0; i < place.length; ++i, words += block_width) {
      Lanes::store(words, bit_cast<Word>(Lanes::load(values + i * job.blocks.stride)));
    }
    return;
  }

  const Real per_quantum(1 / header.quantum);
  Word pending(0U);
  int filled = 0;
  Differences<Int> differences;
  for (int i = 0; i < place.length; ++i) {
    const Real value = Lanes::load(values + i * job.blocks.stride);
    Int number(rint(value * per_quantum));
    if (widths.head_words > 0) number = differences.take(number, i);
    const int bits = widths.of(i);
    const auto code = bit_cast<Word>(number + Int(1 << (bits - 1)));
    pending = pending | (code << filled);
    filled += bits;
    if (filled < 32) continue;
    Lanes::store(words, pending);
    words += block_width;
    filled -= 32;
    pending = code >> (bits - filled);
  }
  if (filled > 0) Lanes::store(words, pending);
}

/// Hands out the values of a packed column in turn.
template <class Lanes>
class ColumnReader {
 public:
  using Real = typename Lanes::Real;
  using Int = typename Lanes::Int;
  using Word = typename Lanes::Word;

  LILLIPUT_INLINE ColumnReader(const std::uint32_t* words, const Widths& widths, float quantum)
      : words_(words), widths_(widths), quantum_(quantum) {}

  LILLIPUT_INLINE Real next(int row) {
    if (widths_.words == Quantiser::exact_bits) return bit_cast<Real>(next_word());
    const int bits = widths_.of(row);
    Word code = pending_;
    if (left_ < bits) {
      const Word word = next_word();
      code = code | (word << left_);
      pending_ = word >> (bits - left_);
      left_ += 32;
    } else {
      pending_ = pending_ >> bits;
    }
    left_ -= bits;
    Int number = bit_cast<Int>(code & Word((1U << bits) - 1)) - Int(1 << (bits - 1));
    if (widths_.head_words > 0) number = differences_.undo(number, row);
    return Real(number) * quantum_;
  }

 private:
  LILLIPUT_INLINE Word next_word() {
    words_ += block_width;
    return Lanes::load(words_ - block_width);
  }

  const std::uint32_t* words_;
  Widths widths_;
  Differences<Int> differences_;
  int left_ = 0;
  Real quantum_;
  Word pending_{0U};
};

/// image += source field * receiver field
template <class Lanes>
LILLIPUT_INLINE void correlate_column(const Correlating& job, int block, const BlockPlace& place,
                                      int lane) {
  const BlockHeader header = job.headers[block];
  const Widths widths(job.headers, block);
  if (widths.words == 0) return;
  ColumnReader<Lanes> column(job.words + Index{header.first_word} * block_width + lane, widths,
                             header.quantum);
  Index at = place.at + lane;
  for (int i = 0; i < place.length; ++i, at += job.blocks.stride) {
    const auto image = Lanes::load(job.image + at);
    const auto receiver = Lanes::load(job.receiver_field + at);
    const auto source = column.next(i);
    Lanes::store(job.image + at, image + source * receiver);
    if (job.illumination == nullptr) continue;
    Lanes::store(job.illumination + at, Lanes::load(job.illumination + at) + source * source);
  }
}

}  // namespace lilliput::rtm
