// Migration, as work for a batch.
#pragma once

#include <optional>
#include <vector>

#include "io/job/seismic_job.hpp"
#include "io/seismic/recorded_survey.hpp"
#include "io/seismic/scratch_file.hpp"
#include "io/seismic/shot_work.hpp"
#include "physics/rtm/migration.hpp"
#include "physics/rtm/stacks.hpp"

namespace lilliput::io {

/// The sum of the shots is never in memory: the image is made from the checkpoint, a slab at a
/// time.
class ImageWork : public ShotWork {
 public:
  ImageWork(const rtm::Problem& problem, const rtm::Plan& plan, const Imaging& imaging,
            const ImageFacts& facts, RecordedSurvey& gathers)
      : problem_(problem),
        plan_(plan),
        imaging_(imaging),
        facts_(facts),
        gathers_(gathers),
        bins_(imaging.options),
        scratch_(std::in_place, imaging.scratch),
        migrations_(plan.shots_at_once) {}

  [[nodiscard]] bool output_is_finished() const override;
  [[nodiscard]] bool is_intact(const hdf5::Reader& piece, std::size_t shot) const override;
  Save run(std::size_t shot, const Worker& worker) override;
  void release() override;
  void merge(const Paths& pieces, hdf5::Writer& sum,
             const std::atomic<bool>& is_cancelled) const override;
  void write_output(const Group& world, const Paths& pieces) override;

  /// This rank's, after `release`.
  [[nodiscard]] const rtm::SnapshotTraffic& traffic() const { return traffic_; }

 private:
  /// A slab of an image on the model's own grid, with its mutes.
  [[nodiscard]] std::vector<float> finished(const rtm::Volume& image, const CellBox& slab) const;

  const rtm::Problem& problem_;
  const rtm::Plan& plan_;
  const Imaging& imaging_;
  const ImageFacts& facts_;
  RecordedSurvey& gathers_;
  rtm::Bins bins_;
  std::optional<ScratchFile> scratch_;
  std::vector<std::optional<rtm::Migration>> migrations_;  ///< by worker
  rtm::SnapshotTraffic traffic_;
};

}  // namespace lilliput::io
