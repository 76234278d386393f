#pragma once

#include <array>
#include <memory>

#include "platforms/kokkos.hpp"

namespace lilliput {

/// A 3-D transform between two device arrays, by cuFFT or FFTW, for float or double.
///
/// `grid` holds n0 x n1 x n2 reals, the last index fastest; `spectrum` holds n0 x n1 x (n2 / 2 + 1)
/// pairs of real and imaginary part. Both start where an allocation does. Neither direction scales.
/// The bits of the result depend on no timing and no thread count.
template <class Real>
class RealFft3 {
 public:
  RealFft3(const Exec& exec, std::array<int, 3> shape, Real* grid, Real* spectrum);

  /// spectrum(k) = sum over x of grid(x) exp(-2 pi i k.x / n)
  void forward() const;
  /// The same with exp(+...), from spectrum to grid. Spoils the spectrum.
  void inverse() const;

 private:
  struct Plans;
  std::shared_ptr<Plans> plans_;
};

}  // namespace lilliput
