// Small seismic jobs held in memory, and the exact solutions to judge them by.
#pragma once

#include <functional>
#include <mutex>
#include <vector>

#include "physics/rtm/migration.hpp"
#include "physics/rtm/plan.hpp"

namespace lilliput::rtm {

using Samples = std::vector<float>;

class MemorySurvey final : public GatherSource, public GatherSink {
 public:
  [[nodiscard]] std::size_t shots() const override { return gathers.size(); }
  [[nodiscard]] ShotGeometry geometry(std::size_t shot) const override {
    return gathers[shot].geometry;
  }
  [[nodiscard]] TimeAxis time(std::size_t shot) const override { return gathers[shot].time; }
  [[nodiscard]] Gather read(std::size_t shot) override { return gathers[shot]; }
  void write(std::size_t shot, const Gather& gather) override { gathers[shot] = gather; }

  std::vector<Gather> gathers;
};

/// Claims to have `claimed` bytes, and fails when a write goes beyond `actual`.
class FakeDisk final : public Scratch {
 public:
  [[nodiscard]] std::uint64_t free_bytes() const override { return claimed; }
  void write(std::uint64_t offset, const std::byte* data, std::size_t size) override;
  void read(std::uint64_t offset, std::byte* data, std::size_t size) override;

  std::uint64_t claimed = 1 << 30;
  std::uint64_t actual = 1 << 30;

 private:
  std::mutex mutex_;
  std::vector<std::byte> bytes_;
};

/// A 20 Hz Ricker wavelet in 2000 m/s: its peak wavelength is 100 m.
struct Scene {
  static constexpr double speed = 2000;
  static constexpr double frequency = 20;
  static constexpr double delay = 0.07;
  static constexpr double interval = 0.004;

  /// 2-D if the shape has one node along y.
  explicit Scene(const Index3& shape, const Point& spacing = {10, 9, 8});

  void add_shot(const Point& source, const std::vector<Point>& receivers, double duration);

  /// A property from a function of position.
  [[nodiscard]] Property field(const std::function<double(const Point&)>& value) const;
  void make_anisotropic(Physics physics, float epsilon, float delta);

  /// Every shot's traces, one after another. They also stay in the survey.
  Samples model();
  Image migrate(const ImageOptions& options);
  [[nodiscard]] Plan plan() const { return plan_modelling(problem, survey); }

  /// The exact trace at a distance from the source, in the uniform medium.
  [[nodiscard]] Samples green(double distance) const;
  /// Those of the first shot, had its source been here.
  [[nodiscard]] Samples direct_wave(const Point& source) const;

  Problem problem;
  MemorySurvey survey;
  FakeDisk disk;
};

double distance(const Point& one, const Point& other);
double norm(const Samples& values);
/// The relative L2 difference.
double misfit(const Samples& result, const Samples& reference);
/// Seeded values in [0, 1) that are constant over squares of this side.
double patchwork(const Point& point, double side, int seed);

}  // namespace lilliput::rtm
