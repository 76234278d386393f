// Shots and their gathers, and the interfaces through which they come and go one at a time.
#pragma once

#include <cstddef>
#include <vector>

#include "physics/rtm/grid.hpp"

namespace lilliput::rtm {

struct ShotGeometry {
  Point source{};
  std::vector<Point> receivers;
};

/// Samples at start, start + interval, ...; the source's clock reads 0 when it fires.
struct TimeAxis {
  double start = 0;  ///< seconds; a recording delay, of either sign. Modelling starts at 0.
  double interval = 0;
  std::size_t samples = 0;

  [[nodiscard]] double end() const { return start + interval * (static_cast<double>(samples) - 1); }
};

struct Gather {
  ShotGeometry geometry;
  TimeAxis time;
  std::vector<float> samples;  ///< one trace after another, in the order of the receivers
};

/// Where and for how long each shot is recorded. All points lie inside the model.
class Survey {
 public:
  virtual ~Survey() = default;
  [[nodiscard]] virtual std::size_t shots() const = 0;
  [[nodiscard]] virtual ShotGeometry geometry(std::size_t shot) const = 0;
  [[nodiscard]] virtual TimeAxis time(std::size_t shot) const = 0;
};

/// A survey with its recorded traces. Calls never overlap, but may come from any thread.
class GatherSource : public Survey {
 public:
  [[nodiscard]] virtual Gather read(std::size_t shot) = 0;
};

/// Takes modelled gathers in the order of the shots. Calls never overlap.
class GatherSink {
 public:
  virtual ~GatherSink() = default;
  virtual void write(std::size_t shot, const Gather& gather) = 0;
};

}  // namespace lilliput::rtm
