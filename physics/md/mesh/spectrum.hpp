// From charges to potential on a host, in three sweeps in which each lane has a transform of its
// own: along y, plane by plane; then wave by wave along x and z, times the influence function, and
// back; back along y. Ranks own equal runs of the waves.
#pragma once

#include <vector>

#include "physics/md/mesh/fourier.hpp"
#include "physics/md/mesh/planes.hpp"
#include "platforms/pack.hpp"

namespace lilliput::md {

template <class Real>
class Spectrum {
 public:
  Spectrum(const Mesh<Real>& mesh, Group ranks);

  Range own_waves() const { return waves_of(ranks_.index()); }

  /// Two real planes travel as one complex one.
  void forward(const Planes<Real>& planes, int pair, int worker);
  /// Tallies the energy and the virial if `measure` is set.
  void convolve(const Cell& cell, int wave, bool measure, int worker);
  void inverse(const Planes<Real>& planes, int pair, int worker);

  /// From the owners of the planes to those of the waves, or back.
  void post(Messages& messages, const Planes<Real>& planes, bool to_waves);

 private:
  using V = Pack<Real>;
  using Values = Complex<V>;

  struct Room {
    std::vector<Values> values, spare;
    Array<MeshWord<Real>> words;
  };

  Range waves_of(int rank) const { return Range{0, waves_}.part(rank, ranks_.count()); }
  /// The packs along z, of this and the later planes.
  Values* row(int wave, int x) { return &values_[wave * stride_ + Index{x} * packs_]; }
  int opposite(int wave) const { return y_.place_of_wave[wave == 0 ? 0 : mesh_.size.y - wave]; }

  template <bool Measure>
  void multiply(Influence<Real> influence, int wave_y, int x, Values* along_z, int worker) const;

  Mesh<Real> mesh_;
  Group ranks_;
  FourierPlan<Real> x_, y_, z_;
  int rows_;   ///< along x, in whole packs
  int packs_;  ///< along z
  int waves_;
  Index stride_;  ///< between waves; a power of two would put them all in one set of the cache
  std::vector<Values> values_;
  std::vector<Real> wave_x_, weight_x_;    ///< by place
  std::vector<Real> weight_y_, weight_z_;  ///< by wave
  std::vector<Room> rooms_;                ///< by worker
};

}  // namespace lilliput::md
