// FFTW's own threads would pick their plans by their number. Here each plane and each slab of
// pencils has a plan to itself, whichever thread runs it.
#include "platforms/fft.hpp"

#include <vector>

#include "platforms/fftw.hpp"

namespace lilliput {
namespace {

template <class Real>
using Stage = std::vector<fftw::Plan<Real>>;

template <class Real>
void run(const Exec& exec, const char* label, const Stage<Real>& stage) {
  Kokkos::parallel_for(label, Kokkos::RangePolicy<Exec>(exec, 0, stage.size()),
                       [&](int i) { fftw::Api<Real>::execute(stage[i].get()); });
}

}  // namespace

template <class Real>
struct RealFft3<Real>::Plans {
  Exec exec;
  Stage<Real> forward_planes, forward_pencils, inverse_pencils, inverse_planes;
};

template <class Real>
RealFft3<Real>::RealFft3(const Exec& exec, std::array<int, 3> shape, Real* grid, Real* spectrum)
    : plans_(std::make_shared<Plans>()) {
  using Api = fftw::Api<Real>;
  plans_->exec = exec;
  auto* modes = reinterpret_cast<typename Api::Complex*>(spectrum);
  const int modes_per_plane = shape[1] * (shape[2] / 2 + 1);
  for (Index i = 0; i < shape[0]; ++i) {
    Real* plane = grid + i * shape[1] * shape[2];
    auto* plane_modes = modes + i * modes_per_plane;
    plans_->forward_planes.push_back(
        fftw::make_plan<Real>(Api::real_to_complex, 2, &shape[1], plane, plane_modes));
    plans_->inverse_planes.push_back(
        fftw::make_plan<Real>(Api::complex_to_real, 2, &shape[1], plane_modes, plane));
  }
  constexpr int pencils_per_slab = 32;
  for (int first = 0; first < modes_per_plane; first += pencils_per_slab) {
    const auto pencils = [&](int sign) {
      return fftw::make_plan<Real>(Api::complex_batch, 1, shape.data(),
                                   min(pencils_per_slab, modes_per_plane - first), modes + first,
                                   nullptr, modes_per_plane, 1, modes + first, nullptr,
                                   modes_per_plane, 1, sign);
    };
    plans_->forward_pencils.push_back(pencils(FFTW_FORWARD));
    plans_->inverse_pencils.push_back(pencils(FFTW_BACKWARD));
  }
}

template <class Real>
void RealFft3<Real>::forward() const {
  run<Real>(plans_->exec, "fft::forward_planes", plans_->forward_planes);
  run<Real>(plans_->exec, "fft::forward_pencils", plans_->forward_pencils);
}

template <class Real>
void RealFft3<Real>::inverse() const {
  run<Real>(plans_->exec, "fft::inverse_pencils", plans_->inverse_pencils);
  run<Real>(plans_->exec, "fft::inverse_planes", plans_->inverse_planes);
}

template class RealFft3<float>;
template class RealFft3<double>;

}  // namespace lilliput
