// Modelling, as work for a batch.
#pragma once

#include <optional>

#include "io/seismic/batch.hpp"
#include "io/seismic/planned_survey.hpp"

namespace lilliput::io {

/// Each gather goes straight to its place in a file in the checkpoint's folder, which becomes the
/// output once it is full. So a piece of the checkpoint is just a list of shots.
class GatherWork : public ShotWork {
 public:
  GatherWork(const rtm::Problem& problem, const rtm::Plan& plan, const PlannedSurvey& survey,
             segy::Description description, std::filesystem::path output,
             const CheckpointFolder& folder, Timetable& timetable)
      : problem_(problem),
        plan_(plan),
        survey_(survey),
        description_(std::move(description)),
        output_(std::move(output)),
        partial_(folder.gathers()),
        timetable_(timetable) {}

  [[nodiscard]] bool output_is_finished() const override;
  void begin() override;
  void restore(const hdf5::Reader& piece) override;
  void run(std::size_t shot, rtm::WorkDone& work) override;
  void release() override {}
  void pool(const Group& group) override;
  [[nodiscard]] double bytes_to_save() const override { return 0; }
  void save(hdf5::Writer& piece) override;
  void write_output() override;

 private:
  const rtm::Problem& problem_;
  const rtm::Plan& plan_;
  const PlannedSurvey& survey_;
  segy::Description description_;
  std::filesystem::path output_;
  std::filesystem::path partial_;
  Timetable& timetable_;
  std::optional<segy::Writer> file_;
};

}  // namespace lilliput::io
