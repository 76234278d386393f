// FFTW in either precision, with plans that own themselves and that any thread may make.
#pragma once

#include <fftw3.h>

#include <memory>
#include <mutex>
#include <stdexcept>
#include <type_traits>

namespace lilliput::fftw {

/// Measured plans would differ from run to run, and so would the bits of their results.
inline constexpr unsigned repeatable = FFTW_ESTIMATE;

template <class Real>
struct Api;

template <>
struct Api<float> {
  using Complex = fftwf_complex;
  using Plan = fftwf_plan_s;
  static constexpr auto real_to_complex = fftwf_plan_dft_r2c;
  static constexpr auto complex_to_real = fftwf_plan_dft_c2r;
  static constexpr auto complex_batch = fftwf_plan_many_dft;
  static constexpr auto execute = fftwf_execute;
  static constexpr auto destroy = fftwf_destroy_plan;
};

template <>
struct Api<double> {
  using Complex = fftw_complex;
  using Plan = fftw_plan_s;
  static constexpr auto real_to_complex = fftw_plan_dft_r2c;
  static constexpr auto complex_to_real = fftw_plan_dft_c2r;
  static constexpr auto complex_batch = fftw_plan_many_dft;
  static constexpr auto execute = fftw_execute;
  static constexpr auto destroy = fftw_destroy_plan;
};

/// Of FFTW's calls, only those that execute a plan are thread-safe.
inline std::mutex planner;

template <class Real>
using Plan = std::shared_ptr<typename Api<Real>::Plan>;

template <class Real, class Planner, class... Arguments>
Plan<Real> make_plan(Planner plan_with, Arguments... arguments) {
  std::unique_lock lock(planner);
  auto* plan = plan_with(arguments..., repeatable);
  lock.unlock();
  if (plan == nullptr) throw std::runtime_error("FFTW could not plan a transform");
  return {plan, [](auto* finished) {
            const std::lock_guard guard(planner);
            Api<Real>::destroy(finished);
          }};
}

}  // namespace lilliput::fftw
