// Sources and receivers on the device.
#pragma once

#include <limits>
#include <vector>

#include "physics/rtm/footprint.hpp"
#include "physics/rtm/propagator.hpp"

namespace lilliput::rtm {

/// Points that emit: a shot's source, or its receivers when time runs backwards.
class Emitter {
 public:
  /// `traces` are resampled as `how` says, but onto the propagator's steps.
  Emitter(const Propagator& propagator, const std::vector<Point>& points,
          const std::vector<float>& traces, Resampling how);

  /// The source of a shot.
  Emitter(const Propagator& propagator, const Point& source);

  /// Must come before `emit` at any level from one to the other, which are under 16 steps apart.
  void prepare(const Exec& exec, int from, int to) const;
  [[nodiscard]] bool needs_preparing() const { return batch_.size() > 0; }

  /// Adds the right-hand side at a time level, or at that of the step's cue, to its next fields.
  /// Only the cells inside `box`, or only those outside it, whose sides along z are whole runs.
  void emit(const Exec& exec, const Step& step, int level, const Box& box, bool inside) const;
  [[nodiscard]] bool emits_at(int level) const { return level <= last_level_; }

  /// No other emitter has the same.
  [[nodiscard]] int number() const { return number_; }

  /// Pascals for a unit of the wavefield. Traces are scaled to about 1, whatever their own unit.
  [[nodiscard]] double unit() const { return unit_; }

 private:
  int number_;
  Index count_;
  int levels_;
  double unit_ = 0;
  int last_level_ = std::numeric_limits<int>::max();  ///< at which it emits
  Array<Runs::Slice> slices_;
  Array<Runs::Start> starts_;
  Array<Runs::Term> terms_;
  Array<float> gains_;       ///< for each run, those of p and then of q
  Array<float> amplitudes_;  ///< level by level, or point by point if there is a batch

  // Where points crowd, reading their terms at every step would take longer than the step.
  Array<float> batch_;  ///< level by level; or empty
  mutable int batch_start_ = std::numeric_limits<int>::max();
};

/// Points that listen, once in each stride of the clock.
class Recorder {
 public:
  Recorder(const Propagator& propagator, const std::vector<Point>& points);

  void record(int level, const float* p) const;

  /// Free of time dispersion, and multiplied by `unit`. Collective over the crew.
  [[nodiscard]] std::vector<float> traces(const TimeAxis& time, double unit) const;

 private:
  const Propagator& propagator_;
  TimeAxis recorded_;
  std::size_t count_;
  std::vector<std::size_t> own_;  ///< the points that this rank records
  Array<Footprint> footprints_;
  Array<float> samples_;
};

}  // namespace lilliput::rtm
