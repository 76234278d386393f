#include "physics/rtm/resample.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>

#include "core/host_loop.hpp"
#include "core/large_vector.hpp"
#include "platforms/signal_fft.hpp"

namespace lilliput::rtm {
namespace {

using Complex = std::complex<double>;
using Warp = Resampling::Warp;

// The input's spectrum is needed between the bins of its transform. Padding it to twice its length
// and interpolating with this Gaussian, whose own transform is divided out first, gives it to 1e-6.
constexpr int taps = 14;
constexpr double variance = 1.5;

/// One frequency of the output, as a weighted sum of the input's bins.
struct Term {
  int first_bin;
  std::array<double, taps> weights;
  Complex factor;
};

/// Above this the warp steepens quickly. No grid carries such waves: they have under 3 points.
double highest_stepped(double dt) { return 0.7 / (pi * dt); }

Band usable_band(const Resampling& how) {
  const double nyquist = 0.5 / std::max(how.from.interval, how.to.interval);
  const Band band = how.band.below(nyquist);
  return how.warp == Warp::none ? band : band.below(highest_stepped(how.dt));
}

/// Long enough that nothing wraps round: out of the steps, high frequencies come out later.
int output_length(const Resampling& how, const Band& band) {
  const double ringing = 8 / (band.stop - band.pass);
  const double slowing =
      how.warp == Warp::out_of_steps ? 1 / std::sqrt(1 - std::pow(pi * band.stop * how.dt, 2)) : 1;
  const double first = std::min(how.from.start, how.to.start);
  const double span = std::max(how.from.end() - first, how.to.end() - first) * slowing + ringing;
  return fast_fft_length(static_cast<int>(span / how.to.interval) + 2);
}

class Resampler {
 public:
  explicit Resampler(const Resampling& how)
      : how_(how),
        band_(usable_band(how)),
        count_(static_cast<int>(how.from.samples)),
        middle_(count_ / 2),
        input_length_(2 * fast_fft_length(std::max(count_, 2 * taps))),
        output_length_(output_length(how, band_)) {
    for (int sample = 0; sample < count_; ++sample) weights_.push_back(weight(sample));
    for (int bin = 0; add_term(bin);) ++bin;
  }

  void apply(const float* input, float* output, Index traces) const {
    SignalFft in(input_length_);
    SignalFft out(output_length_);
    for (Index trace = 0; trace < traces; ++trace) {
      analyse(input + trace * count_, in);
      std::fill_n(out.spectrum(), out.frequencies(), Complex{});
      std::transform(terms_.begin(), terms_.end(), out.spectrum(),
                     [&](const Term& term) { return evaluate(term, in.spectrum()); });
      out.inverse();
      output = std::transform(out.samples(), out.samples() + how_.to.samples, output,
                              [](double value) { return static_cast<float>(value); });
    }
  }

 private:
  [[nodiscard]] double weight(int sample) const {
    const double time = static_cast<double>(sample - middle_) / input_length_;
    const double left = (count_ - sample) * how_.from.interval;
    const double fade = left < how_.fade ? std::pow(std::sin(pi / 2 * left / how_.fade), 2) : 1;
    return fade * std::exp(2 * pi * pi * variance * time * time) / std::sqrt(2 * pi * variance);
  }

  /// Tells whether the bin still lies in the band.
  bool add_term(int bin) {
    const double period = output_length_ * how_.to.interval;
    const double written = bin / period;
    const double actual =
        how_.warp == Warp::into_steps ? std::sin(pi * written * how_.dt) / (pi * how_.dt) : written;
    if (actual >= band_.stop || 2 * bin >= output_length_) return false;
    const double read =
        how_.warp == Warp::out_of_steps ? stepped_frequency(actual, how_.dt) : actual;
    const double position = read * how_.from.interval * input_length_;
    if (2 * position > input_length_) return false;

    Term term{static_cast<int>(position) - taps / 2 + 1, {}, {}};
    for (int tap = 0; tap < taps; ++tap) {
      term.weights[tap] = std::exp(-std::pow(term.first_bin + tap - position, 2) / (2 * variance));
    }
    const double origin = how_.warp == Warp::into_steps ? how_.to.start : how_.from.start;
    const double cycles = written * (how_.to.start - origin) -
                          read * (how_.from.start + middle_ * how_.from.interval - origin);
    term.factor = how_.gain * band_.response(actual) * how_.from.interval / period *
                  std::polar(1.0, 2 * pi * cycles);
    if (how_.differentiate) term.factor *= Complex(0, 2 * pi * actual);
    terms_.push_back(term);
    return true;
  }

  /// Transforms a trace with its middle at time zero.
  void analyse(const float* trace, SignalFft& fft) const {
    double* samples = fft.samples();
    std::fill_n(samples, input_length_, 0.0);
    for (int i = 0; i < middle_; ++i) samples[input_length_ - middle_ + i] = trace[i] * weights_[i];
    for (int i = middle_; i < count_; ++i) samples[i - middle_] = trace[i] * weights_[i];
    fft.forward();
  }

  [[nodiscard]] Complex evaluate(const Term& term, const Complex* spectrum) const {
    Complex sum{};
    for (int tap = 0; tap < taps; ++tap) {
      const int bin = term.first_bin + tap;
      const int mirrored = std::min(std::abs(bin), input_length_ - bin);
      sum += term.weights[tap] * (mirrored == bin ? spectrum[bin] : std::conj(spectrum[mirrored]));
    }
    return sum * term.factor;
  }

  Resampling how_;
  Band band_;
  int count_;
  int middle_;
  int input_length_;
  int output_length_;
  std::vector<double> weights_;
  std::vector<Term> terms_;
};

}  // namespace

Band Band::below(double limit) const {
  return limit >= stop ? *this : Band{std::min(pass, 0.85 * limit), limit};
}

double Band::response(double frequency) const {
  const double fallen = std::clamp((frequency - pass) / (stop - pass), 0.0, 1.0);
  return std::pow(std::cos(pi / 2 * fallen), 2);
}

double stepped_frequency(double frequency, double dt) {
  return std::asin(pi * dt * std::min(frequency, highest_stepped(dt))) / (pi * dt);
}

std::vector<float> resample(const std::vector<float>& traces, const Resampling& how) {
  const Resampler resampler(how);
  const std::size_t count = traces.size() / how.from.samples;
  std::vector<float> result = large_vector<float>(count * how.to.samples);
  for_each_run_on_host("rtm::resample", static_cast<Index>(count), [&](Index first, Index last) {
    resampler.apply(&traces[first * how.from.samples], &result[first * how.to.samples],
                    last - first);
  });
  return result;
}

}  // namespace lilliput::rtm
