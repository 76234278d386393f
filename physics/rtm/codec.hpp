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
  const float* field;
  float* peaks;          ///< by block id
  BlockHeader* headers;  ///< `first_word` gets the block's bits a value, to be summed later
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

LILLIPUT_INLINE BlockHeader choose_header(const Measuring& job, const BlockPlace& place,
                                          float largest) {
  // Sources have unit strength, so this is what is left after 10^5 cells of spherical spreading.
  constexpr float faintest_arrival = 1e-6F;
  if (job.quantiser.resolution == 0) return {0, largest > 0 ? Quantiser::exact_bits : 0U};
  job.peaks[place.id] = max(job.peaks[place.id], largest);
  const float quantum = max(job.peaks[place.id], faintest_arrival) * job.quantiser.resolution;
  const float top = rint(largest * (1 / quantum));
  const int bits = (bit_cast<std::int32_t>(top) >> 23) - 127 + 2;  // its exponent, a one and a sign
  return {quantum, static_cast<std::uint32_t>(top >= 1 ? min(bits, job.quantiser.most_bits) : 0)};
}

template <class Lanes>
LILLIPUT_INLINE void pack_column(const Packing& job, int block, const BlockPlace& place, int lane) {
  using Real = typename Lanes::Real;
  using Int = typename Lanes::Int;
  using Word = typename Lanes::Word;
  const BlockHeader header = job.headers[block];
  const auto bits = static_cast<int>(job.headers[block + 1].first_word - header.first_word);
  if (bits == 0) return;
  const float* values = job.field + place.at + lane;
  std::uint32_t* words = job.words + Index{header.first_word} * block_width + lane;
  if (bits == Quantiser::exact_bits) {
    for (int i = 0; i < place.length; ++i, words += block_width) {
      Lanes::store(words, bit_cast<Word>(Lanes::load(values + i * job.blocks.stride)));
    }
    return;
  }

  const Real per_quantum(1 / header.quantum);
  Word pending(0U);
  int filled = 0;
  for (int i = 0; i < place.length; ++i) {
    const Real value = Lanes::load(values + i * job.blocks.stride);
    const auto code = bit_cast<Word>(Int(rint(value * per_quantum)) + Int(1 << (bits - 1)));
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

  LILLIPUT_INLINE ColumnReader(const std::uint32_t* words, int bits, float quantum)
      : words_(words), bits_(bits), quantum_(quantum) {}

  LILLIPUT_INLINE Real next() {
    if (bits_ == Quantiser::exact_bits) return bit_cast<Real>(next_word());
    Word code = pending_;
    if (left_ < bits_) {
      const Word word = next_word();
      code = code | (word << left_);
      pending_ = word >> (bits_ - left_);
      left_ += 32;
    } else {
      pending_ = pending_ >> bits_;
    }
    left_ -= bits_;
    return Real(bit_cast<Int>(code & Word((1U << bits_) - 1)) - Int(1 << (bits_ - 1))) * quantum_;
  }

 private:
  LILLIPUT_INLINE Word next_word() {
    words_ += block_width;
    return Lanes::load(words_ - block_width);
  }

  const std::uint32_t* words_;
  int bits_;
  int left_ = 0;
  Real quantum_;
  Word pending_{0U};
};

/// image += source field * receiver field
template <class Lanes>
LILLIPUT_INLINE void correlate_column(const Correlating& job, int block, const BlockPlace& place,
                                      int lane) {
  const BlockHeader header = job.headers[block];
  const auto bits = static_cast<int>(job.headers[block + 1].first_word - header.first_word);
  if (bits == 0) return;
  ColumnReader<Lanes> column(job.words + Index{header.first_word} * block_width + lane, bits,
                             header.quantum);
  Index at = place.at + lane;
  for (int i = 0; i < place.length; ++i, at += job.blocks.stride) {
    const auto image = Lanes::load(job.image + at);
    const auto receiver = Lanes::load(job.receiver_field + at);
    const auto source = column.next();
    Lanes::store(job.image + at, image + source * receiver);
    if (job.illumination == nullptr) continue;
    Lanes::store(job.illumination + at, Lanes::load(job.illumination + at) + source * source);
  }
}

}  // namespace lilliput::rtm
