#include "platforms/fft.hpp"

#include <cufft.h>

#include <stdexcept>
#include <string>
#include <type_traits>

namespace lilliput {
namespace {

void check(cufftResult status, const char* action) {
  if (status != CUFFT_SUCCESS) {
    throw std::runtime_error(std::string("cuFFT could not ") + action + " a transform: error " +
                             std::to_string(status));
  }
}

class Plan {
 public:
  Plan(const Exec& exec, std::array<int, 3> shape, cufftType type) {
    check(cufftPlan3d(&handle_, shape[0], shape[1], shape[2], type), "plan");
    check(cufftSetStream(handle_, exec.cuda_stream()), "queue");
  }
  ~Plan() { cufftDestroy(handle_); }
  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;

  cufftResult forward(float* grid, float* spectrum) const {
    return cufftExecR2C(handle_, grid, reinterpret_cast<cufftComplex*>(spectrum));
  }
  cufftResult forward(double* grid, double* spectrum) const {
    return cufftExecD2Z(handle_, grid, reinterpret_cast<cufftDoubleComplex*>(spectrum));
  }
  cufftResult inverse(float* spectrum, float* grid) const {
    return cufftExecC2R(handle_, reinterpret_cast<cufftComplex*>(spectrum), grid);
  }
  cufftResult inverse(double* spectrum, double* grid) const {
    return cufftExecZ2D(handle_, reinterpret_cast<cufftDoubleComplex*>(spectrum), grid);
  }

 private:
  cufftHandle handle_{};
};

}  // namespace

template <class Real>
struct RealFft3<Real>::Plans {
  Plan to_spectrum, to_grid;
  Real* grid;
  Real* spectrum;
};

template <class Real>
RealFft3<Real>::RealFft3(const Exec& exec, std::array<int, 3> shape, Real* grid, Real* spectrum)
    : plans_(new Plans{{exec, shape, std::is_same_v<Real, float> ? CUFFT_R2C : CUFFT_D2Z},
                       {exec, shape, std::is_same_v<Real, float> ? CUFFT_C2R : CUFFT_Z2D},
                       grid,
                       spectrum}) {}

template <class Real>
void RealFft3<Real>::forward() const {
  check(plans_->to_spectrum.forward(plans_->grid, plans_->spectrum), "run");
}

template <class Real>
void RealFft3<Real>::inverse() const {
  check(plans_->to_grid.inverse(plans_->spectrum, plans_->grid), "run");
}

template class RealFft3<float>;
template class RealFft3<double>;

}  // namespace lilliput
