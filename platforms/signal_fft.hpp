#pragma once

#include <complex>
#include <memory>

namespace lilliput {

/// The least length from `length` up with no prime factor above 7.
int fast_fft_length(int length);

/// A 1-D transform on the host between two arrays of its own. Give each thread its own object.
class SignalFft {
 public:
  explicit SignalFft(int length);
  ~SignalFft();
  SignalFft(SignalFft&&) noexcept;
  SignalFft& operator=(SignalFft&&) noexcept;

  int length() const { return length_; }
  int frequencies() const { return length_ / 2 + 1; }
  double* samples();
  std::complex<double>* spectrum();

  /// spectrum(k) = sum over t of samples(t) exp(-2 pi i k t / length)
  void forward();
  /// The same with exp(+...) and no scaling, from spectrum to samples. Spoils the spectrum.
  void inverse();

 private:
  struct Plans;
  int length_;
  std::unique_ptr<Plans> plans_;
};

}  // namespace lilliput
