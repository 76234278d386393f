#include "physics/rtm/points.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstring>

#include "core/host_loop.hpp"
#include "core/large_vector.hpp"
#include "physics/rtm/formulas.hpp"

namespace lilliput::rtm {
namespace {

constexpr int width = footprint_width;
constexpr int batch_levels = 16;

std::atomic<int> emitters_made = 0;

/// Shifts as a vector's lanes do; C++17 leaves that undefined for a negative int.
struct CellCode {
  int value;
  LILLIPUT_INLINE int operator<<(int bits) const { return value * (1 << bits); }
  LILLIPUT_INLINE explicit operator float() const { return static_cast<float>(value); }
};

struct OneCell {
  using Real = float;
  LILLIPUT_INLINE static float load(const float* value) { return *value; }
  LILLIPUT_INLINE static float load_once(const float* value) { return *value; }
  LILLIPUT_INLINE static std::int16_t load_codes(const std::int16_t* code) { return *code; }
  LILLIPUT_INLINE static CellCode widen(std::int16_t code) { return {code}; }
};

template <Storage InFixedPoint>
LILLIPUT_INLINE float value_at(const Coefficients& medium, const Coefficient& property,
                               const Cell& cell) {
  if (medium.storage() == Storage::floats)
    return value_of<OneCell, Storage::floats>(medium, property, cell);
  if (medium.storage() == Storage::fixed_point)
    return value_of<OneCell, InFixedPoint>(medium, property, cell);
  return value_of<OneCell, Storage::small_floats>(medium, property, cell);
}

/// A source enters p as vp^2 dt^2 does, and q so as to keep q = p / sqrt(1 + 2 delta): the pure
/// pressure wave of an elliptic medium.
Array<float> run_gains(const Exec& exec, const Step& step, const Array<Runs::Start>& run_starts) {
  const Index cells = static_cast<Index>(run_starts.size()) * width;
  Array<float> result = allocate<float>("rtm::points::gains", 2 * cells);
  float* const gains = result.data();
  const Runs::Start* const starts = run_starts.data();
  for_each(
      exec, "rtm::points::gains", cells, KOKKOS_LAMBDA(Index i) {
        const Runs::Start run = starts[i / width];
        const int z = run.z + static_cast<int>(i % width);
        const Cell cell{run.x, run.y, z, step.layout.offset(run.x, run.y, z)};
        const float gain = value_at<Storage::fixed_point>(step.medium, step.medium.courant, cell);
        float* const own = gains + i / width * 2 * width + i % width;
        own[0] = gain;
        own[width] = step.physics == Physics::isotropic
                         ? 0
                         : gain / value_at<Storage::levels>(step.medium, step.medium.stretch, cell);
      });
  return result;
}

float peak_of(const std::vector<float>& values) {
  float peak = 0;
  for (const float value : values) peak = std::max(peak, std::abs(value));
  return peak > 0 ? peak : 1;
}

std::vector<float> transposed(const std::vector<float>& values, Index rows) {
  constexpr Index tile = 16;  // rows, so that each cache line is written at once
  const Index columns = static_cast<Index>(values.size()) / rows;
  std::vector<float> result = large_vector<float>(values.size());
  for_each_run_on_host("rtm::points::transpose", rows, [&](Index from, Index to) {
    for (Index first = from; first < to; first += tile) {
      for (Index column = 0; column < columns; ++column) {
        for (Index row = first; row < std::min(to, first + tile); ++row)
          result[column * rows + row] = values[row * columns + column];
      }
    }
  });
  return result;
}

/// What some points add to the cells of a run, at `Levels` levels that lie side by side.
/// It rounds alike for any number of them, as ranks may choose differently.
template <int Levels>
struct RunSums {
  float values[width][Levels] = {};

  LILLIPUT_INLINE void add(const Runs::Term* terms, const Runs::Slice* slices,
                           const float* amplitudes, Index point_stride) {
    // Given a count, GCC vectorises this loop across terms, which is four times slower.
    for (;; ++terms) {
      const Runs::Term term = *terms;
      const Runs::Slice slice = slices[term.slice];
      const float* const own = amplitudes + (term.slice >> 1) * point_stride;
      LILLIPUT_UNROLL
      for (int k = 0; k < width; ++k) {
        for (int level = 0; level < Levels; ++level)
          values[k][level] =
              fma(term.lateral_weight * own[level], slice.weights[k], values[k][level]);
      }
      if (term.is_last) break;
    }
  }
};

/// What a point source's delta function comes to, in the kernels' unit of length.
double source_density(const Grid& grid) {
  const double h = grid.spacing[z_axis];
  return h / (grid.spacing[x_axis] * (grid.dimensions == 3 ? grid.spacing[y_axis] : 1));
}

Resampling wavelet_resampling(const Plan& plan) {
  Resampling how;
  how.from = {plan.wavelet.start, plan.wavelet.interval, plan.wavelet.samples.size()};
  how.band = plan.source_band;
  return how;
}

/// From `Rows` rows along y: all, or in 2-D the one that has weight.
template <int Rows>
LILLIPUT_INLINE float sample(const Footprint& point, const Layout& layout, const float* field) {
  constexpr int first_row = Rows == width ? 0 : footprint_radius - 1;
  const float* const corner =
      field + layout.offset(point.first[x_axis], point.first[y_axis], point.first[z_axis]);
  float columns[width] = {};
  LILLIPUT_NO_UNROLL
  for (int i = 0; i < width; ++i) {
    if (point.weights[x_axis][i] == 0) continue;
    LILLIPUT_INDEPENDENT
    for (int k = 0; k < width; ++k) {
      float in_plane = 0;
      LILLIPUT_UNROLL
      for (int j = first_row; j < first_row + Rows; ++j)
        in_plane += point.weights[y_axis][j] * corner[layout.offset(i, j, k)];
      columns[k] += point.weights[x_axis][i] * in_plane;
    }
  }
  float sum = 0;
  for (int k = 0; k < width; ++k) sum += point.weights[z_axis][k] * columns[k];
  return sum;
}

}  // namespace

Emitter::Emitter(const Propagator& propagator, const std::vector<Point>& points,
                 const std::vector<float>& traces, Resampling how)
    : number_(emitters_made++),
      count_(static_cast<Index>(points.size())),
      levels_(static_cast<int>(propagator.clock.every(1).samples)) {
  const Exec& exec = propagator.exec;
  const auto placed = footprints(propagator.domain, propagator.plan, points);
  const Runs runs(propagator.domain, placed);
  slices_ = upload(exec, "rtm::points::slices", runs.slices);
  starts_ = upload(exec, "rtm::points::starts", runs.starts);
  terms_ = upload(exec, "rtm::points::terms", runs.terms);
  gains_ = run_gains(exec, propagator.step, starts_);

  const double size =
      peak_of(traces) * (how.differentiate ? 2 * pi * propagator.plan.top_frequency : 1);
  unit_ = size * source_density(propagator.domain.grid);
  how.to = propagator.clock.every(1);
  how.warp = Resampling::Warp::into_steps;
  how.dt = propagator.clock.dt;
  how.gain /= size;
  const std::vector<float> by_point = resample(traces, how);
  constexpr std::size_t crowd = 24;  // terms to a run
  if (levels_ < batch_levels || runs.terms.size() <= crowd * runs.starts.size()) {
    amplitudes_ = upload(exec, "rtm::points::amplitudes", transposed(by_point, count_));
    return;
  }
  amplitudes_ = upload(exec, "rtm::points::amplitudes", by_point);
  batch_ = allocate<float>("rtm::points::batch",
                           static_cast<Index>(starts_.size()) * batch_levels * width);
}

Emitter::Emitter(const Propagator& propagator, const Point& source)
    : Emitter(propagator, {source}, propagator.plan.wavelet.samples,
              wavelet_resampling(propagator.plan)) {
  // After the wavelet only the resampler's noise is left, which is not worth a launch at each step.
  constexpr float noise = 2e-6F;
  const std::vector<float> wavelet = download(propagator.exec, amplitudes_);
  last_level_ = static_cast<int>(wavelet.size()) - 1;
  const float faintest = noise * peak_of(wavelet);
  while (last_level_ > 0 && std::abs(wavelet[last_level_]) < faintest) --last_level_;
}

void Emitter::emit(const Exec& exec, const Step& step, int level, const Box& box,
                   bool inside) const {
  const Cue* const cue = step.cue;
  if (cue == nullptr && !emits_at(level)) return;
  const int last_level = last_level_;
  const Index count = count_;
  float* const p = step.p_next;
  float* const q = step.q_next;
  const Runs::Slice* const slices = slices_.data();
  const Runs::Start* const starts = starts_.data();
  const Runs::Term* const terms = terms_.data();
  const float* const gains = gains_.data();
  const float* const amplitudes = amplitudes_.data();
  const auto runs = static_cast<Index>(starts_.size());
  const float* const ready =
      needs_preparing() ? batch_.data() + (level - batch_start_) * runs * width : nullptr;
  const Layout layout = step.layout;
  const auto emit_run = KOKKOS_LAMBDA(Index i) {
    const Runs::Start run = starts[i];
    const int now = cue != nullptr ? cue->level : level;
    if (holds(box, run.x, run.y, run.z) != inside || now > last_level) return;
    RunSums<1> sums;
    if (ready == nullptr) sums.add(terms + run.first_term, slices, amplitudes + now * count, 1);
    for (int k = 0; k < width && ready != nullptr; ++k) sums.values[k][0] = ready[i * width + k];
    const Index at = layout.offset(run.x, run.y, run.z);
    for (int field = 0; field < (q != nullptr ? 2 : 1); ++field) {
      float* const cells = (field == 0 ? p : q) + at;
      float updated[width];
      for (int k = 0; k < width; ++k)
        updated[k] = cells[k] + gains[(2 * i + field) * width + k] * sums.values[k][0];
      for (int k = 0; k < width; ++k) cells[k] = updated[k];
    }
  };
  if (on_gpu || !inside || !works_alone())
    return for_each(exec, "rtm::points::emit", runs, emit_run);

  // A thread's tile holds few of the runs, which are in the order of their rows.
  const auto first_in_row = [&](int x, int y) {
    const auto is_before = [&](const Runs::Start& run) {
      return run.x < x || (run.x == x && run.y < y);
    };
    return std::partition_point(starts, starts + runs, is_before) - starts;
  };
  const int planes = box.size(y_axis) == layout.shape[y_axis] ? box.size(x_axis) : 1;
  for (int x = box.low[x_axis]; x < box.high[x_axis]; x += planes) {
    const Index end = first_in_row(x + planes - 1, box.high[y_axis]);
    for (Index i = first_in_row(x, box.low[y_axis]); i < end; ++i) emit_run(i);
  }
}

void Emitter::prepare(const Exec& exec, int from, int to) const {
  if (!needs_preparing()) return;
  if (min(from, to) >= batch_start_ && max(from, to) - batch_start_ < batch_levels) return;
  batch_start_ = std::clamp(from < to ? from : from - batch_levels + 1, 0, levels_ - batch_levels);
  constexpr int together = on_gpu ? 1 : batch_levels;
  constexpr int threads_per_run = batch_levels / together;
  const auto runs = static_cast<Index>(starts_.size());
  float* const batch = batch_.data();
  const Runs::Slice* const slices = slices_.data();
  const Runs::Start* const starts = starts_.data();
  const Runs::Term* const terms = terms_.data();
  const float* const amplitudes = amplitudes_.data() + batch_start_;
  const int levels = levels_;
  for_each(
      exec, "rtm::points::batch", runs * threads_per_run, KOKKOS_LAMBDA(Index i) {
        const Index run = i / threads_per_run;
        const Index first = i % threads_per_run;
        RunSums<together> sums;
        sums.add(terms + starts[run].first_term, slices, amplitudes + first, levels);
        for (int n = 0; n < together; ++n) {
          for (int k = 0; k < width; ++k)
            batch[((first + n) * runs + run) * width + k] = sums.values[k][n];
        }
      });
}

Recorder::Recorder(const Propagator& propagator, const std::vector<Point>& points)
    : propagator_(propagator),
      recorded_(propagator.clock.every(propagator.clock.stride)),
      count_(points.size()) {
  std::vector<Footprint> placed = footprints(propagator.domain, propagator.plan, points);
  constexpr int centre = footprint_radius - 1;  // the halo is deep enough for the cells around it
  for (std::size_t point = 0; point < count_; ++point) {
    const int* first = placed[point].first;
    if (!holds(propagator.domain.layout.all(), first[x_axis] + centre, first[y_axis] + centre,
               first[z_axis] + centre))
      continue;
    placed[own_.size()] = placed[point];
    own_.push_back(point);
  }
  placed.resize(own_.size());
  footprints_ = upload(propagator.exec, "rtm::points::footprints", placed);
  samples_ = zeros<float>(propagator.exec, "rtm::points::samples",
                          static_cast<Index>(own_.size() * recorded_.samples));
}

void Recorder::record(int level, const float* p) const {
  const Footprint* const points = footprints_.data();
  float* const samples = samples_.data() + level / propagator_.clock.stride;
  const auto length = static_cast<Index>(recorded_.samples);
  const Layout layout = propagator_.step.layout;
  const bool has_y = propagator_.step.has_y;
  for_each(
      propagator_.exec, "rtm::points::record", static_cast<Index>(footprints_.size()),
      KOKKOS_LAMBDA(Index i) {
        samples[i * length] =
            has_y ? sample<width>(points[i], layout, p) : sample<1>(points[i], layout, p);
      });
}

std::vector<float> Recorder::traces(const TimeAxis& time, double unit) const {
  Resampling how;
  how.from = recorded_;
  how.to = time;
  how.band = propagator_.plan.source_band;
  how.warp = Resampling::Warp::out_of_steps;
  how.dt = propagator_.clock.dt;
  how.gain = unit;
  how.fade = propagator_.clock.fade;
  std::vector<float> own = resample(download(propagator_.exec, samples_), how);
  const Group& crew = propagator_.domain.crew;
  if (crew.count() == 1) return own;

  // Each trace is all zero bits on every rank but one.
  std::vector<std::int32_t> bits(count_ * time.samples);
  for (std::size_t trace = 0; trace < own_.size(); ++trace) {
    std::memcpy(&bits[own_[trace] * time.samples], &own[trace * time.samples],
                time.samples * sizeof(float));
  }
  crew.sum(bits.data(), bits.size());
  std::vector<float> all(bits.size());
  std::memcpy(all.data(), bits.data(), all.size() * sizeof(float));
  return all;
}

}  // namespace lilliput::rtm
