#include "physics/md/mesh/fourier.hpp"

#include <cmath>

namespace lilliput::md {

bool has_small_factors(int size, int largest) {
  for (int factor = 2; factor <= largest; ++factor) {
    while (size % factor == 0) size /= factor;
  }
  return size == 1;
}

template <class Real>
FourierPlan<Real>::FourierPlan(int size) : wave_at_place(size) {
  int span = size;
  for (const int radix : {7, 5, 3, 8, 4, 2}) {
    // Two passes of four cost less than one of eight and one of two.
    while (span % radix == 0 && (radix != 8 || span != 16)) {
      passes.push_back({radix, span / radix, size / span});
      span /= radix;
    }
  }
  for (int prime = 11; span > 1; prime += 2) {
    for (; span % prime == 0; span /= prime) passes.push_back({prime, span / prime, size / span});
  }
  for (int wave = 0; wave < size; ++wave) {
    const double angle = -2 * pi * wave / size;
    roots.push_back({Real(std::cos(angle)), Real(std::sin(angle))});
    int place = 0;
    for (const Pass& pass : passes) place += wave / pass.blocks % pass.radix * pass.span;
    place_of_wave.push_back(place);
    wave_at_place[place] = wave;
  }
}

template struct FourierPlan<float>;
template struct FourierPlan<double>;

}  // namespace lilliput::md
