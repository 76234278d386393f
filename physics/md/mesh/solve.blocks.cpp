// From charges to potential in five kernels: along x, y and z; and back, the influence function
// between the two along z. A block holds a few pencils in shared memory through all their passes.
#include <memory>

#include "physics/md/device/owner.hpp"
#include "physics/md/device/warp_sums.hpp"
#include "physics/md/mesh/fourier.hpp"
#include "physics/md/mesh/mesh.hpp"

namespace lilliput::md {
namespace {

constexpr int block_size = 128;
constexpr int tile_capacity = 2304;
constexpr int most_pencils = 16;

/// What kernels know of one axis.
template <class Real>
struct Axis {
  int size;
  int pencil_bits;        ///< a block takes 2^bits pencils
  std::uint64_t radices;  ///< of the passes, four bits each
  int pass_count;
  const Complex<Real>* roots;
  const int* place_of_wave;
  const Complex<Real>* waves;  ///< by place: the wave number and its weight

  LILLIPUT_INLINE int pencils() const { return 1 << pencil_bits; }
};

template <class Real>
Axis<Real> make_axis(Owner& owner, int size, int order) {
  const FourierPlan<Real> plan(size);
  Axis<Real> axis{};
  axis.size = size;
  while (axis.pencils() < most_pencils && size * (2 * axis.pencils() + 2) <= tile_capacity) {
    ++axis.pencil_bits;
  }
  for (const Pass& pass : plan.passes) {
    axis.radices |= static_cast<std::uint64_t>(pass.radix) << 4 * axis.pass_count++;
  }
  const std::vector<double> weights = spline_weights(size, order);
  std::vector<Complex<Real>> waves;
  for (const int wave : plan.wave_at_place) {
    waves.push_back({Real(wave_number(wave, size)), Real(weights[wave])});
  }
  axis.roots = owner.upload(plan.roots);
  axis.place_of_wave = owner.upload(plan.place_of_wave);
  axis.waves = owner.upload(waves);
  return axis;
}

template <class Real>
struct TileMemory {
  Complex<Real> values[tile_capacity];
};

/// Exact for numbers as small as a tile's.
LILLIPUT_INLINE int quotient(int a, int b) {
  return static_cast<int>((static_cast<float>(a) + 0.5F) * reciprocal(static_cast<float>(b)));
}

/// A block's pencils. Each thread serves one of them, from `first` on in steps of `step`.
template <class Real>
class Pencils {
 public:
  LILLIPUT_INLINE Pencils(const Axis<Real>& axis, Block block, TileMemory<Real>& memory)
      : own(block.thread & (axis.pencils() - 1)),
        first(block.thread >> axis.pencil_bits),
        step(block_size >> axis.pencil_bits),
        number(block.index * axis.pencils() + own),
        axis_(axis),
        block_(block),
        root_(axis.roots[min(block.thread, axis.size - 1)]),
        roots_(memory.values),
        values_(memory.values + axis.size),
        stride_(axis.pencils() + 1) {}

  LILLIPUT_INLINE Complex<Real>& at(int pencil, int k) const {
    return values_[k * stride_ + pencil];
  }
  LILLIPUT_INLINE Complex<Real>& operator[](int k) const { return at(own, k); }

  /// Waits for the whole block, before and after.
  template <bool Forward>
  LILLIPUT_INLINE void transform() const {
    if (block_.thread < axis_.size) roots_[block_.thread] = root_;
    for (int k = block_.thread + block_size; k < axis_.size; k += block_size)
      roots_[k] = axis_.roots[k];
    block_.sync();
    int done = 1;
    LILLIPUT_NO_UNROLL
    for (int index = 0; index < axis_.pass_count; ++index) {
      const int shift = 4 * (Forward ? index : axis_.pass_count - 1 - index);
      with_radix(static_cast<int>(axis_.radices >> shift & 15), [&](auto radix) {
        constexpr int size = decltype(radix)::value;
        const int rest = quotient(axis_.size / size, done);
        run<size, Forward>({size, Forward ? rest : done, Forward ? done : rest});
        done *= size;
      });
      block_.sync();
    }
  }

  const int own, first, step;
  const int number;  ///< among the pencils of all blocks

 private:
  template <int Radix, bool Forward>
  LILLIPUT_INLINE void run(const Pass& pass) const {
    LILLIPUT_NO_UNROLL
    for (int index = first; index < axis_.size / Radix; index += step) {
      const int block = quotient(index, pass.span);
      const int offset = index - block * pass.span;
      Complex<Real>* const start = &at(own, block * pass.span * Radix + offset);
      combine<Radix, Forward>(pass, offset, roots_, [&](int k) -> Complex<Real>& {
        return start[k * pass.span * stride_];
      });
    }
  }

  const Axis<Real>& axis_;
  Block block_;
  Complex<Real> root_;
  Complex<Real>* roots_;
  Complex<Real>* values_;
  int stride_;
};

/// Two adjacent points of a plane.
template <class T>
struct alignas(2 * sizeof(T)) Two {
  T first, second;
};

/// The spectrum holds the waves 0 to size / 2 along x, each a plane in digit-reversed order.
template <class Real>
struct Sweeps {
  Axis<Real> x, y, z;
  MeshWord<Real>* words;
  Real* grid;
  Complex<Real>* spectrum;
  Real charge_per_word, beta;
  Tallies tallies;

  LILLIPUT_INLINE int waves_x() const { return x.size / 2 + 1; }
  LILLIPUT_INLINE int pairs() const { return y.size * z.size / 2; }
  LILLIPUT_INLINE int opposite(int wave) const {
    return x.place_of_wave[wave == 0 ? 0 : x.size - wave];
  }

  LILLIPUT_INLINE void forward_x(Block block, TileMemory<Real>& memory) const {
    const Pencils<Real> pencil(x, block, memory);
    const int end = pencil.number < pairs() ? x.size : 0;
    auto* const from = reinterpret_cast<Two<MeshWord<Real>>*>(words) + pencil.number;
    copy_strided(
        pencil.first, end, pencil.step, [&](int k) { return from[k * pairs()]; },
        [&](int k, Two<MeshWord<Real>> two) {
          pencil[k] = Complex<Real>{Real(two.first), Real(two.second)} * charge_per_word;
          from[k * pairs()] = {};
        });
    pencil.template transform<true>();
    auto* const to = reinterpret_cast<Two<Complex<Real>>*>(spectrum) + pencil.number;
    copy_strided(
        pencil.first, min(end, waves_x()), pencil.step,
        [&](int wave) {
          return Two<int>{x.place_of_wave[wave], opposite(wave)};
        },
        [&](int wave, Two<int> places) {
          Two<Complex<Real>> two{pencil[places.first], pencil[places.second]};
          untangle(two.first, two.second);
          to[wave * pairs()] = two;
        });
  }

  LILLIPUT_INLINE void inverse_x(Block block, TileMemory<Real>& memory) const {
    struct Wave {
      Two<Complex<Real>> two;
      int plus, minus;
    };
    const Pencils<Real> pencil(x, block, memory);
    const int end = pencil.number < pairs() ? x.size : 0;
    const auto* const from = reinterpret_cast<Two<Complex<Real>>*>(spectrum) + pencil.number;
    copy_strided(
        pencil.first, min(end, waves_x()), pencil.step,
        [&](int wave) {
          return Wave{from[wave * pairs()], x.place_of_wave[wave], opposite(wave)};
        },
        [&](int /*wave*/, Wave wave) {
          if (wave.plus == wave.minus) wave.two.first.im = wave.two.second.im = 0;
          tangle(wave.two.first, wave.two.second);
          pencil[wave.plus] = wave.two.first;
          pencil[wave.minus] = wave.two.second;
        });
    pencil.template transform<false>();
    auto* const to = reinterpret_cast<Complex<Real>*>(grid) + pencil.number;
    for (int k = pencil.first; k < end; k += pencil.step) to[k * pairs()] = pencil[k];
  }

  template <bool Forward>
  LILLIPUT_INLINE void along_y(Block block, TileMemory<Real>& memory) const {
    const Pencils<Real> pencil(y, block, memory);
    const int wave = pencil.number / z.size;
    const int end = wave < waves_x() ? y.size : 0;
    Complex<Real>* const line = spectrum + pencil.number + wave * (y.size - 1) * z.size;
    copy_strided(
        pencil.first, end, pencil.step, [&](int k) { return line[k * z.size]; },
        [&](int k, Complex<Real> value) { pencil[k] = value; });
    pencil.template transform<Forward>();
    for (int k = pencil.first; k < end; k += pencil.step) line[k * z.size] = pencil[k];
  }

  /// Here the block's pencils lie end to end in memory.
  template <bool Measure>
  LILLIPUT_INLINE void along_z(Block block, TileMemory<Real>& memory, const Cell& cell) const {
    const Pencils<Real> pencil(z, block, memory);
    const Influence<Real> influence(cell, beta);
    const int rows = min(z.pencils(), waves_x() * y.size - block.index * z.pencils());
    Complex<Real>* const run = spectrum + block.index * z.pencils() * z.size;
    const auto in_tile = [&](int i) -> Complex<Real>& {
      const int row = quotient(i, z.size);
      return pencil.at(row, i - row * z.size);
    };
    const Complex<Real> wave_y = y.waves[pencil.number % y.size];
    const int wave_x = pencil.number / y.size;
    const Real weight = x.waves[x.place_of_wave[min(wave_x, waves_x() - 1)]].im * wave_y.im;
    copy_strided(
        block.thread, rows * z.size, block_size, [&](int i) { return run[i]; },
        [&](int i, Complex<Real> value) { in_tile(i) = value; });
    pencil.template transform<true>();

    Real energy = 0;
    Vec3<Real> virial{};
    copy_strided(
        pencil.first, wave_x < waves_x() ? z.size : 0, pencil.step,
        [&](int k) { return z.waves[k]; },
        [&](int k, Complex<Real> wave_z) {
          const auto mode = influence.at(Vec3<Real>{Real(wave_x), wave_y.re, wave_z.re},
                                         weight * wave_z.im, [](Real v) { return quick_exp(v); });
          const Real part = pencil[k].norm() * mode.factor;
          pencil[k] = pencil[k] * mode.factor;
          energy += part;
          virial += mode.strain * part;
        });
    if constexpr (Measure) {
      const Real share = Influence<Real>::share(wave_x, x.size);
      tally_warp(tallies, Term::coulomb, block.index, energy * share);
      tally_warp(tallies, tally::virial, block.index, virial * share);
    }
    pencil.template transform<false>();
    for (int i = block.thread; i < rows * z.size; i += block_size) run[i] = in_tile(i);
  }
};

template <class Real>
constexpr int resident_blocks = std::is_same_v<Real, float> ? 8 : 4;

template <bool Measure, class Real>
void convolve(const Exec& exec, const Sweeps<Real>& sweeps, const Control* control) {
  for_each_block<block_size, resident_blocks<Real>, TileMemory<Real>>(
      exec, "md::mesh::convolve", divide_up(sweeps.waves_x() * sweeps.y.size, sweeps.z.pencils()),
      KOKKOS_LAMBDA(Block block, TileMemory<Real> & memory) {
        sweeps.template along_z<Measure>(block, memory, control->cell);
      });
}

template <class Real>
void solve(const Exec& exec, const Sweeps<Real>& sweeps, const Control* control, bool measure,
           bool potential) {
  using Memory = TileMemory<Real>;
  constexpr int resident = resident_blocks<Real>;
  const int blocks_x = divide_up(sweeps.pairs(), sweeps.x.pencils());
  const int blocks_y = divide_up(sweeps.waves_x() * sweeps.z.size, sweeps.y.pencils());

  for_each_block<block_size, resident, Memory>(
      exec, "md::mesh::forward_x", blocks_x,
      KOKKOS_LAMBDA(Block block, Memory & memory) { sweeps.forward_x(block, memory); });
  for_each_block<block_size, resident, Memory>(
      exec, "md::mesh::forward_y", blocks_y, KOKKOS_LAMBDA(Block block, Memory & memory) {
        sweeps.template along_y<true>(block, memory);
      });
  (measure ? convolve<true, Real> : convolve<false, Real>)(exec, sweeps, control);
  if (!potential) return;
  for_each_block<block_size, resident, Memory>(
      exec, "md::mesh::inverse_y", blocks_y, KOKKOS_LAMBDA(Block block, Memory & memory) {
        sweeps.template along_y<false>(block, memory);
      });
  for_each_block<block_size, resident, Memory>(
      exec, "md::mesh::inverse_x", blocks_x,
      KOKKOS_LAMBDA(Block block, Memory & memory) { sweeps.inverse_x(block, memory); });
}

}  // namespace

template <class Real>
MeshSolver make_mesh_solver(const Exec& exec, const Mesh<Real>& mesh) {
  const Vec3<int> size = mesh.size;
  const bool fits =
      3 * max(size.x, max(size.y, size.z)) <= tile_capacity && size.y * size.z % 2 == 0;
  if (!fits || !has_fast_transform(size)) return make_library_solver(exec, mesh);

  const auto owner = std::make_shared<Owner>(exec);
  const Sweeps<Real> sweeps{make_axis<Real>(*owner, size.x, mesh.order),
                            make_axis<Real>(*owner, size.y, mesh.order),
                            make_axis<Real>(*owner, size.z, mesh.order),
                            mesh.words,
                            mesh.grid,
                            owner->zeros<Complex<Real>>(Index{size.x / 2 + 1} * size.y * size.z),
                            1 / mesh.words_per_charge,
                            mesh.beta,
                            mesh.atoms.tallies};
  return [exec, owner, sweeps](const Control* control, bool measure, bool potential) {
    solve(exec, sweeps, control, measure, potential);
  };
}

template MeshSolver make_mesh_solver(const Exec&, const Mesh<float>&);
template MeshSolver make_mesh_solver(const Exec&, const Mesh<double>&);

}  // namespace lilliput::md
