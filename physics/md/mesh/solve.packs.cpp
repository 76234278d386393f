// From charges to potential in three sweeps, each lane with a transform of its own: along x; then
// plane by plane in the cache, along y and z, times the influence function, and back; back along x.
#include <algorithm>
#include <memory>
#include <vector>

#include "physics/md/device/private_sums.hpp"
#include "physics/md/mesh/planes.hpp"

namespace lilliput::md {
namespace {

/// For -80 < x <= 0: 2^n exp(r) with |r| <= ln(2) / 2.
Floats exponential(Floats x) {
  const Floats n = rint(x * 1.44269504F);
  const Floats r = fma(n, Floats(2.12194440e-4F), fma(n, Floats(-0.693359375F), x));
  Floats series = 1.0F;
  LILLIPUT_UNROLL
  for (int power = 7; power > 0; --power)
    series = fma(series, r * (1.0F / float(power)), Floats(1));
  return series * bit_cast<Floats>((Ints(n) + 127) << 23);
}

Doubles exponential(Doubles x) {
  return each_lane(x, [](double value) { return std::exp(value); });
}

template <bool Forward, class Real>
__attribute__((noinline, flatten)) void transform(const FourierPlan<Real>& plan,
                                                  Complex<Pack<Real>>* values) {
  const int count = static_cast<int>(plan.passes.size());
  for (int index = 0; index < count; ++index) {
    const Pass pass = plan.passes[Forward ? index : count - 1 - index];
    with_radix(pass.radix, [&](auto radix) {
      for (int block = 0; block < pass.blocks; ++block) {
        for (int offset = 0; offset < pass.span; ++offset) {
          auto* const first = values + block * pass.span * radix + offset;
          combine<radix, Forward>(
              pass, offset,
              plan.roots.data(), [&](int k) -> auto& { return first[k * pass.span]; });
        }
      }
    });
  }
}

template <class Real>
class Solver {
  using V = Pack<Real>;
  using Values = Complex<V>;

 public:
  explicit Solver(const Mesh<Real>& mesh)
      : mesh_(mesh),
        x_(mesh.size.x),
        y_(mesh.size.y),
        z_(mesh.size.z),
        points_(mesh.size.y * mesh.size.z),
        stride_(plane_stride(mesh)),
        rows_(round_up(mesh.size.y, lanes)),
        columns_(round_up(mesh.size.z, lanes)),
        waves_x_(mesh.size.x / 2 + 1),
        spectrum_(2 * Index{waves_x_} * stride_),
        wave_y_(rows_),
        weight_y_(rows_),
        weight_x_(weights_of(mesh.size.x)),
        weight_z_(weights_of(mesh.size.z)),
        work_(worker_count()) {
    const std::vector<Real> weights = weights_of(mesh.size.y);
    for (int place = 0; place < mesh.size.y; ++place) {
      wave_y_[place] = Real(wave_number(y_.wave_at_place[place], mesh.size.y));
      weight_y_[place] = weights[y_.wave_at_place[place]];
    }
  }

  void solve(const Exec& exec, const Cell& cell, bool measure, bool potential) {
    const Influence<Real> influence(cell, mesh_.beta);
    const int strips = divide_up(points_, 2 * lanes);
    share(exec, "md::mesh::forward", strips,
          [&](int strip, Values* work) { forward(strip, work); });
    share(exec, "md::mesh::convolve", waves_x_,
          [&](int wave, Values* work) { convolve(influence, wave, measure, work); });
    if (!potential) return;
    share(exec, "md::mesh::inverse", strips,
          [&](int strip, Values* work) { inverse(strip, work); });
  }

 private:
  std::vector<Real> weights_of(int size) const {
    const std::vector<double> weights = spline_weights(size, mesh_.order);
    return {weights.begin(), weights.end()};
  }

  template <class Task>
  void share(const Exec& exec, const char* label, int count, const Task& task) {
    const int workers = static_cast<int>(work_.size());
    for_each(exec, label, workers, [&](int worker) {
      work_[worker].resize(max(mesh_.size.x, rows_ * columns_ / lanes + columns_));
      const int end = share_start(count, worker + 1, workers);
      for (int i = share_start(count, worker, workers); i < end; ++i) task(i, work_[worker].data());
    });
  }

  Values load(int wave, int point) const {
    const Real* const at = &spectrum_[2 * Index{wave} * stride_ + point];
    return {V::load(at), V::load(at + stride_)};
  }

  void store(int wave, int point, const Values& values) {
    Real* const at = &spectrum_[2 * Index{wave} * stride_ + point];
    values.re.store(at);
    values.im.store(at + stride_);
  }

  int opposite(int wave) const { return x_.place_of_wave[wave == 0 ? 0 : mesh_.size.x - wave]; }

  /// A strip is two packs of a plane's points. The last runs on into the plane's padding.
  void forward(int strip, Values* work) {
    const int first = 2 * lanes * strip;
    for (Index x = 0; x < mesh_.size.x; ++x) {
      const Real* const at = mesh_.grid + x * stride_ + first;
      __builtin_prefetch(at + 2 * lanes);
      __builtin_prefetch(at + 3 * lanes);
      work[x] = {V::load(at), V::load(at + lanes)};
    }
    transform<true>(x_, work);
    for (int wave = 0; wave < waves_x_; ++wave) {
      Values plus = work[x_.place_of_wave[wave]];
      Values minus = work[opposite(wave)];
      untangle(plus, minus);
      store(wave, first, plus);
      store(wave, first + lanes, minus);
    }
  }

  void inverse(int strip, Values* work) {
    const int first = 2 * lanes * strip;
    for (int wave = 0; wave < waves_x_; ++wave) {
      Values plus = load(wave, first);
      Values minus = load(wave, first + lanes);
      if (opposite(wave) == x_.place_of_wave[wave]) plus.im = minus.im = Real(0);
      tangle(plus, minus);
      work[x_.place_of_wave[wave]] = plus;
      work[opposite(wave)] = minus;
    }
    transform<false>(x_, work);
    for (Index x = 0; x < mesh_.size.x; ++x) {
      Real* const at = mesh_.grid + x * stride_ + first;
      work[x].re.store(at);
      work[x].im.store(at + lanes);
    }
  }

  static void transpose(const Values* from, Values* to) {
    for (V Values::*const part : {&Values::re, &Values::im}) {
      transpose_square([&](int row) { return from[row].*part; },
                       [&](int row, V values) { to[row].*part = values; });
    }
  }

  /// `work` holds the plane in pencils along y, and after them one pencil along z.
  void convolve(const Influence<Real>& influence, int wave, bool measure, Values* work) {
    const int size_z = mesh_.size.z;
    const auto pencil = [&](int z) { return work + Index{z} / lanes * rows_; };
    for (int z = 0; z < size_z; z += lanes) {
      for (int y = 0; y < mesh_.size.y; ++y) pencil(z)[y] = load(wave, y * size_z + z);
      std::fill(pencil(z) + mesh_.size.y, pencil(z) + rows_, Values{});
      transform<true>(y_, pencil(z));
    }
    Values* const along_z = pencil(columns_);
    for (int y = 0; y < rows_; y += lanes) {
      for (int z = 0; z < size_z; z += lanes) transpose(pencil(z) + y, along_z + z);
      transform<true>(z_, along_z);
      measure ? multiply<true>(influence, wave, y, along_z)
              : multiply<false>(influence, wave, y, along_z);
      transform<false>(z_, along_z);
      std::fill(along_z + size_z, along_z + columns_, Values{});
      for (int z = 0; z < size_z; z += lanes) transpose(along_z + z, pencil(z) + y);
    }
    for (int z = 0; z < size_z; z += lanes) transform<false>(y_, pencil(z));
    // In this order, what a row's last pack writes beyond its end is written over.
    for (int y = 0; y < mesh_.size.y; ++y) {
      for (int z = 0; z < size_z; z += lanes) store(wave, y * size_z + z, pencil(z)[y]);
    }
  }

  template <bool Measure>
  void multiply(const Influence<Real> influence, int wave_x, int y, Values* along_z) const {
    const V wave_y = V::load(&wave_y_[y]);
    const V weight = V::load(&weight_y_[y]) * weight_x_[wave_x];
    V energy{};
    Vec3<V> virial{};
    for (int place = 0; place < mesh_.size.z; ++place) {
      const int z = z_.wave_at_place[place];
      const Vec3<V> wave{Real(wave_x), wave_y, Real(wave_number(z, mesh_.size.z))};
      const auto mode =
          influence.at(wave, weight * weight_z_[z], [](V v) { return exponential(v); });
      if constexpr (Measure) {
        energy += along_z[place].norm() * mode.factor;
        virial += mode.strain * (along_z[place].norm() * mode.factor);
      }
      along_z[place] = along_z[place] * mode.factor;
    }
    if constexpr (Measure) {
      const double share = Influence<Real>::share(wave_x, mesh_.size.x);
      mesh_.atoms.tallies.add(Term::coulomb, wave_x, sum(energy) * share);
      mesh_.atoms.tallies.add(tally::virial, wave_x, sum_of(virial) * share);
    }
  }

  Mesh<Real> mesh_;
  FourierPlan<Real> x_, y_, z_;
  int points_, stride_;  ///< of a plane, and between planes
  int rows_, columns_;   ///< of a plane, in whole packs
  int waves_x_;
  std::vector<Real> spectrum_;
  std::vector<Real> wave_y_, weight_y_;    ///< by place
  std::vector<Real> weight_x_, weight_z_;  ///< by wave
  std::vector<std::vector<Values>> work_;  ///< by worker
};

}  // namespace

template <class Real>
MeshSolver make_mesh_solver(const Exec& exec, const Mesh<Real>& mesh) {
  if (!has_fast_transform(mesh.size)) return make_library_solver(exec, mesh, false);
  return [exec, solver = std::make_shared<Solver<Real>>(mesh)](const Control* control, bool measure,
                                                               bool potential) {
    solver->solve(exec, control->cell, measure, potential);
  };
}

template MeshSolver make_mesh_solver(const Exec&, const Mesh<float>&);
template MeshSolver make_mesh_solver(const Exec&, const Mesh<double>&);

}  // namespace lilliput::md
