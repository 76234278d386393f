// Migration, as work for a batch.
#pragma once

#include <optional>

#include "io/job/seismic_job.hpp"
#include "io/seismic/batch.hpp"
#include "io/seismic/scratch_file.hpp"
#include "physics/rtm/migration.hpp"

namespace lilliput::io {

/// A piece of the checkpoint holds the digits of each stack.
class ImageWork : public ShotWork {
 public:
  ImageWork(const rtm::Problem& problem, const rtm::Plan& plan, const Imaging& imaging,
            const ImageFacts& facts, rtm::GatherSource& gathers, Timetable& timetable)
      : problem_(problem),
        plan_(plan),
        imaging_(imaging),
        facts_(facts),
        gathers_(gathers),
        timetable_(timetable),
        stacks_(problem.earth.grid, imaging.options) {}

  [[nodiscard]] bool output_is_finished() const override;
  void begin() override;
  void restore(const hdf5::Reader& piece) override;
  void run(std::size_t shot, rtm::WorkDone& work) override;
  void release() override;
  void pool(const Group& group) override;
  [[nodiscard]] double bytes_to_save() const override;
  void save(hdf5::Writer& piece) override;
  void write_output() override;

  /// This rank's.
  [[nodiscard]] const rtm::SnapshotTraffic& traffic() const { return traffic_; }

 private:
  [[nodiscard]] hdf5::Shape shape_of_digits() const;

  const rtm::Problem& problem_;
  const rtm::Plan& plan_;
  const Imaging& imaging_;
  const ImageFacts& facts_;
  rtm::GatherSource& gathers_;
  Timetable& timetable_;
  rtm::Stacks stacks_;
  std::optional<ScratchFile> scratch_;
  std::optional<rtm::Migration> migration_;
  rtm::SnapshotTraffic traffic_;
};

}  // namespace lilliput::io
