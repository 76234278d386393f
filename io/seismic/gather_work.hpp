// Modelling, as work for a batch.
#pragma once

#include "io/seismic/checkpoint_folder.hpp"
#include "io/seismic/planned_survey.hpp"
#include "io/seismic/shot_work.hpp"
#include "physics/rtm/plan.hpp"

namespace lilliput::io {

/// Each gather goes straight to its place in a file in the checkpoint's folder, which becomes the
/// output once it is full. So a piece of the checkpoint only lists shots.
class GatherWork : public ShotWork {
 public:
  GatherWork(const rtm::Problem& problem, const rtm::Plan& plan, const PlannedSurvey& survey,
             segy::Description description, std::filesystem::path output,
             const CheckpointFolder& folder)
      : problem_(problem),
        plan_(plan),
        survey_(survey),
        description_(std::move(description)),
        output_(std::move(output)),
        partial_(folder.gathers()) {}

  [[nodiscard]] bool output_is_finished() const override;
  void begin() override;
  void go_on() const override;
  [[nodiscard]] bool is_intact(const hdf5::Reader& piece, std::size_t shot) const override;
  Save run(std::size_t shot, const Worker& worker) override;
  void flush() const override;
  void write_output(const Group& world, const Paths& pieces) override;

 private:
  [[nodiscard]] std::uint32_t checksum_of(std::size_t shot) const;

  const rtm::Problem& problem_;
  const rtm::Plan& plan_;
  const PlannedSurvey& survey_;
  segy::Description description_;
  std::filesystem::path output_;
  std::filesystem::path partial_;
};

}  // namespace lilliput::io
