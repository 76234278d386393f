#include "platforms/signal_fft.hpp"

#include <algorithm>

#include "platforms/fftw.hpp"

namespace lilliput {

int fast_fft_length(int length) {
  for (int candidate = std::max(length, 1);; ++candidate) {
    int rest = candidate;
    for (const int prime : {2, 3, 5, 7}) {
      while (rest % prime == 0) rest /= prime;
    }
    if (rest == 1) return candidate;
  }
}

// FFTW's allocator fixes the alignment, on which the choice of plan depends.
struct SignalFft::Plans {
  std::shared_ptr<double> samples;
  std::shared_ptr<void> spectrum;
  fftw::Plan<double> forward, inverse;
};

SignalFft::SignalFft(int length) : length_(length), plans_(std::make_unique<Plans>()) {
  using Api = fftw::Api<double>;
  double* real = fftw_alloc_real(length);
  plans_->samples = std::shared_ptr<double>(real, fftw_free);
  fftw_complex* complex = fftw_alloc_complex(frequencies());
  plans_->spectrum = std::shared_ptr<void>(complex, fftw_free);
  if (real == nullptr || complex == nullptr) throw std::bad_alloc();
  plans_->forward = fftw::make_plan<double>(Api::real_to_complex, 1, &length, real, complex);
  plans_->inverse = fftw::make_plan<double>(Api::complex_to_real, 1, &length, complex, real);
}

SignalFft::~SignalFft() = default;
SignalFft::SignalFft(SignalFft&&) noexcept = default;
SignalFft& SignalFft::operator=(SignalFft&&) noexcept = default;

double* SignalFft::samples() { return plans_->samples.get(); }

std::complex<double>* SignalFft::spectrum() {
  return static_cast<std::complex<double>*>(plans_->spectrum.get());
}

void SignalFft::forward() { fftw_execute(plans_->forward.get()); }
void SignalFft::inverse() { fftw_execute(plans_->inverse.get()); }

}  // namespace lilliput
