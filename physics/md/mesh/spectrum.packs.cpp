#include "physics/md/mesh/spectrum.hpp"

#include <algorithm>
#include <utility>

#include "core/large_vector.hpp"
#include "physics/md/regions/private_sums.hpp"
#include "platforms/prefetch.hpp"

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

/// As `combine`, for a prime that has no butterfly: by the transform's definition.
template <bool Forward, class Real, class Values>
void combine_slowly(const Pass& pass, int offset, const Complex<Real>* roots, Values* first,
                    Values* spare) {
  const auto turned = [&](const Values& value, int root) {
    return value.turned(Forward ? roots[root] : roots[root].conjugate());
  };
  for (int k = 0; k < pass.radix; ++k) {
    spare[k] = turned(first[k * pass.span], Forward ? 0 : k * offset * pass.blocks);
  }
  for (int wave = 0; wave < pass.radix; ++wave) {
    Values sum{};
    for (int k = 0, turn = 0; k < pass.radix; ++k, turn = wrapped(turn + wave, pass.radix)) {
      sum = sum + turned(spare[k], turn * pass.span * pass.blocks);
    }
    first[wave * pass.span] = turned(sum, Forward ? wave * offset * pass.blocks : 0);
  }
}

template <bool Forward, class Real>
__attribute__((noinline, flatten)) void transform(const FourierPlan<Real>& plan,
                                                  Complex<Pack<Real>>* values,
                                                  Complex<Pack<Real>>* spare) {
  const int count = static_cast<int>(plan.passes.size());
  for (int index = 0; index < count; ++index) {
    const Pass pass = plan.passes[Forward ? index : count - 1 - index];
    const auto for_each_butterfly = [&](const auto& work) {
      for (int block = 0; block < pass.blocks; ++block) {
        for (int offset = 0; offset < pass.span; ++offset) {
          work(offset, values + block * pass.span * pass.radix + offset);
        }
      }
    };
    if (pass.radix > largest_radix) {
      for_each_butterfly([&](int offset, auto* first) {
        combine_slowly<Forward>(pass, offset, plan.roots.data(), first, spare);
      });
      continue;
    }
    with_radix(pass.radix, [&](auto radix) {
      for_each_butterfly([&](int offset, auto* first) {
        combine<decltype(radix)::value, Forward>(
            pass, offset, plan.roots.data(), [&](int k) -> auto& { return first[k * pass.span]; });
      });
    });
  }
}

template <class V>
void transpose(const Complex<V>* from, Complex<V>* to) {
  for (V Complex<V>::*const part : {&Complex<V>::re, &Complex<V>::im}) {
    transpose_square([&](int row) { return from[row].*part; },
                     [&](int row, V values) { to[row].*part = values; });
  }
}

template <bool ToWrite, class T>
void prefetch_all(const T* values, int count) {
  constexpr std::size_t line = 64;
  for (std::size_t byte = 0; byte < count * sizeof(T); byte += line) {
    const char* const address = reinterpret_cast<const char*>(values) + byte;
    ToWrite ? prefetch_to_write(address) : prefetch(address);
  }
}

template <class Real>
std::vector<Real> weights_of(int size, int order) {
  const std::vector<double> weights = spline_weights(size, order);
  return {weights.begin(), weights.end()};
}

}  // namespace

template <class Real>
Spectrum<Real>::Spectrum(const Mesh<Real>& mesh, Group ranks)
    : mesh_(mesh),
      ranks_(std::move(ranks)),
      x_(mesh.size.x),
      y_(mesh.size.y),
      z_(mesh.size.z),
      rows_(round_up(mesh.size.x, lanes)),
      packs_(divide_up(mesh.size.z, lanes)),
      waves_(mesh.size.y / 2 + 1),
      stride_(Index{round_up(mesh.size.x, 2)} * packs_ + 16 / lanes),
      values_(large_vector<Values>(waves_ * stride_)),
      wave_x_(rows_),
      weight_x_(rows_),
      weight_y_(weights_of<Real>(mesh.size.y, mesh.order)),
      weight_z_(weights_of<Real>(mesh.size.z, mesh.order)),
      rooms_(worker_count()) {
  const Vec3<int> size = mesh.size;
  const std::vector<Real> weights = weights_of<Real>(size.x, mesh.order);
  for (int place = 0; place < size.x; ++place) {
    wave_x_[place] = Real(wave_number(x_.wave_at_place[place], size.x));
    weight_x_[place] = weights[x_.wave_at_place[place]];
  }
  for (Room& room : rooms_) {
    room.values.resize(Index{max(size.y, rows_ + lanes)} * packs_);
    room.spare.resize(max(size.x, max(size.y, size.z)));
    room.words = allocate<MeshWord<Real>>("md::mesh::sum", Padding(size, mesh.order).plane);
  }
}

template <class Real>
void Spectrum<Real>::forward(const Planes<Real>& planes, int pair, int worker) {
  using Word = MeshWord<Real>;
  Room& room = rooms_[worker];
  const int size_y = mesh_.size.y;
  const int packs = packs_;
  Values* const pencils = room.values.data();
  const Real unit = 1 / mesh_.words_per_charge;
  for (const int x : {2 * pair, 2 * pair + 1}) {
    const bool exists = x < mesh_.size.x;
    if (exists) planes.sum(x, room.words.data());
    for (int y = 0; y < size_y; ++y) {
      const Word* const words = room.words.data() + planes.padding().start(0, y);
      for (int pack = 0; pack < packs; ++pack) {
        Values& to = pencils[pack * size_y + y];
        (x % 2 == 0 ? to.re : to.im) =
            V(Pack<Word>::load(words + pack * lanes)) * (exists ? unit : 0);
      }
    }
  }
  for (int pack = 0; pack < packs; ++pack) {
    transform<true>(y_, pencils + pack * size_y, room.spare.data());
  }
  for (int wave = 0; wave < waves_; ++wave) {
    prefetch_all<true>(row(min(wave + 2, waves_ - 1), 2 * pair), 2 * packs);
    Values* const to = row(wave, 2 * pair);
    for (int pack = 0; pack < packs; ++pack) {
      Values plus = pencils[pack * size_y + y_.place_of_wave[wave]];
      Values minus = pencils[pack * size_y + opposite(wave)];
      untangle(plus, minus);
      to[pack] = plus;
      to[packs + pack] = minus;
    }
  }
}

template <class Real>
void Spectrum<Real>::inverse(const Planes<Real>& planes, int pair, int worker) {
  Room& room = rooms_[worker];
  const int size_y = mesh_.size.y;
  const int packs = packs_;
  Values* const pencils = room.values.data();
  const int end = min(2 * pair + 2, mesh_.size.x);
  for (int wave = 0; wave < waves_; ++wave) {
    prefetch_all<false>(row(min(wave + 2, waves_ - 1), 2 * pair), 2 * packs);
    const Values* const from = row(wave, 2 * pair);
    for (int pack = 0; pack < packs; ++pack) {
      Values plus = from[pack];
      Values minus = end % 2 == 0 ? from[packs + pack] : Values{};
      if (opposite(wave) == y_.place_of_wave[wave]) plus.im = minus.im = Real(0);
      tangle(plus, minus);
      pencils[pack * size_y + y_.place_of_wave[wave]] = plus;
      pencils[pack * size_y + opposite(wave)] = minus;
    }
  }
  for (int pack = 0; pack < packs; ++pack) {
    transform<false>(y_, pencils + pack * size_y, room.spare.data());
  }
  for (int x = 2 * pair; x < end; ++x) {
    for (int y = 0; y < size_y; ++y) {
      Real* const to = planes.potential() + planes.padding().start(x, y);
      for (int pack = 0; pack < packs; ++pack) {
        const Values& from = pencils[pack * size_y + y];
        (x % 2 == 0 ? from.re : from.im).store(to + pack * lanes);
      }
    }
    planes.pad(x);
  }
}

/// The room holds the plane in pencils along x, and after them one pencil along z.
template <class Real>
void Spectrum<Real>::convolve(const Cell& cell, int wave, bool measure, int worker) {
  const Influence<Real> influence(cell, mesh_.beta);
  const Vec3<int> size = mesh_.size;
  const int packs = packs_;
  Values* const plane = row(wave, 0);
  Values* const spare = rooms_[worker].spare.data();
  const auto pencil = [first = rooms_[worker].values.data(), rows = rows_](Index pack) {
    return first + pack * rows;
  };
  for (int x = 0; x < size.x; ++x) {
    for (int pack = 0; pack < packs; ++pack) pencil(pack)[x] = plane[x * packs + pack];
  }
  for (int pack = 0; pack < packs; ++pack) {
    std::fill(pencil(pack) + size.x, pencil(pack + 1), Values{});
    transform<true>(x_, pencil(pack), spare);
  }
  Values* const along_z = pencil(packs);
  for (int x = 0; x < rows_; x += lanes) {
    for (int pack = 0; pack < packs; ++pack) transpose(pencil(pack) + x, along_z + pack * lanes);
    transform<true>(z_, along_z, spare);
    measure ? multiply<true>(influence, wave, x, along_z, worker)
            : multiply<false>(influence, wave, x, along_z, worker);
    transform<false>(z_, along_z, spare);
    std::fill(along_z + size.z, along_z + packs * lanes, Values{});
    for (int pack = 0; pack < packs; ++pack) transpose(along_z + pack * lanes, pencil(pack) + x);
  }
  for (int pack = 0; pack < packs; ++pack) transform<false>(x_, pencil(pack), spare);
  for (int x = 0; x < size.x; ++x) {
    for (int pack = 0; pack < packs; ++pack) plane[x * packs + pack] = pencil(pack)[x];
  }
}

template <class Real>
template <bool Measure>
void Spectrum<Real>::multiply(const Influence<Real> influence, int wave_y, int x, Values* along_z,
                              int worker) const {
  const V wave_x = V::load(&wave_x_[x]);
  const V weight = V::load(&weight_x_[x]) * weight_y_[wave_y];
  V energy{};
  Vec3<V> virial{};
  for (int place = 0; place < mesh_.size.z; ++place) {
    const int z = z_.wave_at_place[place];
    const Vec3<V> wave{wave_x, Real(wave_y), Real(wave_number(z, mesh_.size.z))};
    const auto mode = influence.at(wave, weight * weight_z_[z], [](V v) { return exponential(v); });
    if constexpr (Measure) {
      energy += along_z[place].norm() * mode.factor;
      virial += mode.strain * (along_z[place].norm() * mode.factor);
    }
    along_z[place] = along_z[place] * mode.factor;
  }
  if constexpr (Measure) {
    const double share = Influence<Real>::share(wave_y, mesh_.size.y);
    mesh_.atoms.tallies.add(Term::coulomb, worker, sum(energy) * share);
    mesh_.atoms.tallies.add(tally::virial, worker, sum_of(virial) * share);
  }
}

template <class Real>
void Spectrum<Real>::post(Messages& messages, const Planes<Real>& planes, bool to_waves) {
  const auto pass = [&](Range waves, Range pairs, bool outwards, int rank) {
    const std::size_t bytes = sizeof(Values) * 2 * pairs.size() * packs_;
    for (int wave = waves.first; wave < waves.end && bytes > 0; ++wave) {
      Values* const values = row(wave, 2 * pairs.first);
      outwards ? messages.send(values, bytes, rank) : messages.receive(values, bytes, rank);
    }
  };
  for (int turn = 1; turn < ranks_.count(); ++turn) {
    const int rank = (ranks_.index() + turn) % ranks_.count();
    pass(own_waves(), planes.pairs_of(rank), !to_waves, rank);
    pass(waves_of(rank), planes.own_pairs(), to_waves, rank);
  }
}

template class Spectrum<float>;
template class Spectrum<double>;

}  // namespace lilliput::md
