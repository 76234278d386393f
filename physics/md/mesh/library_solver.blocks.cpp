// The mesh by the FFT library, for the sizes that the fused kernels do not take.
#include <memory>

#include "physics/md/device/owner.hpp"
#include "physics/md/mesh/fourier.hpp"
#include "physics/md/mesh/mesh.hpp"
#include "platforms/fft.hpp"

namespace lilliput::md {
namespace {

template <class Real>
void decode_words(const Exec& exec, const Mesh<Real>& mesh) {
  for_each(
      exec, "md::mesh::decode", mesh.points(), KOKKOS_LAMBDA(Index i) {
        mesh.grid[i] = Real(mesh.words[i]) / mesh.words_per_charge;
        mesh.words[i] = 0;
      });
}

template <class Real>
void convolve(const Exec& exec, const Mesh<Real>& mesh, Complex<Real>* spectrum,
              Vec3<const Real*> weights, const Control* control, bool measure) {
  const Vec3<int> size = mesh.size;
  const int waves_z = size.z / 2 + 1;
  for_each(
      exec, "md::mesh::convolve", Index{size.x} * size.y, KOKKOS_LAMBDA(Index row) {
        const Influence<Real> influence(control->cell, mesh.beta);
        const int x = static_cast<int>(row / size.y);
        const int y = static_cast<int>(row % size.y);
        double energy = 0;
        Vector virial{};
        for (int z = 0; z < waves_z; ++z) {
          const Vec3<int> wave{wave_number(x, size.x), wave_number(y, size.y), z};
          const auto mode =
              influence.at(wave.as<Real>(), weights.x[x] * weights.y[y] * weights.z[z],
                           [](Real exponent) { return std::exp(exponent); });
          Complex<Real>& amplitude = spectrum[row * waves_z + z];
          const double part = Influence<Real>::share(z, size.z) * mode.factor * amplitude.norm();
          amplitude = amplitude * mode.factor;
          energy += part;
          virial += mode.strain.template as<double>() * part;
        }
        if (!measure) return;
        mesh.atoms.tallies.add(Term::coulomb, x, energy);
        mesh.atoms.tallies.add(tally::virial, x, virial);
      });
}

}  // namespace

template <class Real>
MeshSolver make_library_solver(const Exec& exec, const Mesh<Real>& mesh) {
  const Vec3<int> size = mesh.size;
  const auto owner = std::make_shared<Owner>(exec);
  const auto along = [&](int points) {
    return owner->upload_as<Real>(spline_weights(points, mesh.order));
  };
  const Vec3<const Real*> weights{along(size.x), along(size.y), along(size.z)};
  auto* const spectrum = owner->zeros<Complex<Real>>(Index{size.x} * size.y * (size.z / 2 + 1));
  const RealFft3<Real> fft(exec, {size.x, size.y, size.z}, mesh.grid, &spectrum->re);
  return [=, owned = owner](const Control* control, bool measure, bool potential) {
    decode_words(exec, mesh);
    fft.forward();
    convolve(exec, mesh, spectrum, weights, control, measure);
    if (potential) fft.inverse();
  };
}

template MeshSolver make_library_solver(const Exec&, const Mesh<float>&);
template MeshSolver make_library_solver(const Exec&, const Mesh<double>&);

}  // namespace lilliput::md
