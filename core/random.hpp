// Random numbers that are a function of where they are used, so that no thread holds a state.
#pragma once

#include <cmath>
#include <cstdint>

// Philox needs no vector unit, and Random123's wrappers for them trouble nvcc.
#define R123_USE_SSE 0
#define R123_USE_AES_NI 0
#include <Random123/philox.h>

#include "platforms/math.hpp"

namespace lilliput {

/// Philox4x32-10 (Salmon et al., SC 2011). Each `purpose` is an independent stream of one seed.
struct RandomStream {
  std::uint64_t seed;
  std::uint32_t purpose;

  template <class T>
  struct Four {
    T value[4];
    LILLIPUT_INLINE T operator[](int i) const { return value[i]; }
  };

  LILLIPUT_INLINE Four<std::uint32_t> bits(std::uint64_t step, std::uint32_t item) const {
    const auto low = [](std::uint64_t word) { return static_cast<std::uint32_t>(word); };
    const philox4x32_ctr_t counter = {{low(step), low(step >> 32), item, purpose}};
    const philox4x32_key_t key = {{low(seed), low(seed >> 32)}};
    const philox4x32_ctr_t words = philox4x32_R(10, counter, key);
    return {{words.v[0], words.v[1], words.v[2], words.v[3]}};
  }

  /// In (0, 1].
  template <class Real>
  LILLIPUT_INLINE Four<Real> uniform(std::uint64_t step, std::uint32_t item) const {
    const Four<std::uint32_t> words = bits(step, item);
    const auto scaled = [](std::uint32_t word) { return (Real(word) + Real(0.5)) * Real(0x1p-32); };
    return {{scaled(words[0]), scaled(words[1]), scaled(words[2]), scaled(words[3])}};
  }

  /// Mean 0 and variance 1, by Box and Muller's transform.
  template <class Real>
  LILLIPUT_INLINE Four<Real> normal(std::uint64_t step, std::uint32_t item) const {
    const Four<Real> u = uniform<Real>(step, item);
    Four<Real> result{};
    for (int i = 0; i < 4; i += 2) {
      const Real radius = std::sqrt(-2 * std::log(u[i]));
      const Real angle = Real(2 * pi) * (u[i + 1] - Real(0.5));
      result.value[i] = radius * std::cos(angle);
      result.value[i + 1] = radius * std::sin(angle);
    }
    return result;
  }
};

}  // namespace lilliput
