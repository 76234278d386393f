// A survey to be modelled, as the job lays it out.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "io/segy/writer.hpp"
#include "io/seismic/map_frame.hpp"
#include "io/seismic/selection.hpp"
#include "physics/rtm/survey.hpp"

namespace lilliput::io {

struct PointList {
  std::string place;  ///< in the job, for an error
  std::vector<MapPoint> points;
};

struct Acquisition {
  PointList sources;
  PointList receivers;
  bool moving_receivers = false;  ///< their x and y are then offsets from each source
  rtm::TimeAxis time;
};

class PlannedSurvey : public rtm::Survey {
 public:
  /// Throws InputError for a point outside the grid, unless the selection drops those.
  PlannedSurvey(Acquisition acquisition, const Selection& selection, const rtm::Grid& grid,
                const MapFrame& frame);

  [[nodiscard]] std::size_t shots() const override { return sources_.size(); }
  [[nodiscard]] rtm::ShotGeometry geometry(std::size_t shot) const override;
  [[nodiscard]] rtm::TimeAxis time(std::size_t /*shot*/) const override {
    return acquisition_.time;
  }

  /// The source's number in the job's list, from 1.
  [[nodiscard]] int record(std::size_t shot) const { return static_cast<int>(sources_[shot]) + 1; }
  [[nodiscard]] const TraceCounts& counts() const { return counts_; }
  /// In the file; `shot` may be one past the last.
  [[nodiscard]] std::uint64_t traces_before(std::size_t shot) const {
    return shot < shots() ? first_traces_[shot] : counts_.used;
  }
  [[nodiscard]] segy::Description description() const;
  /// Writes a gather of this survey in its place, with its geometry as the job gave it.
  void write(std::size_t shot, const rtm::Gather& gather, segy::Writer& file) const;

 private:
  [[nodiscard]] MapPoint receiver_of(std::size_t source, std::size_t receiver) const;
  [[nodiscard]] bool is_inside(const MapPoint& point) const {
    return grid_.contains(frame_.to_grid(point));
  }
  [[nodiscard]] std::size_t count_receivers(std::size_t source, bool drop_outside) const;
  [[noreturn]] void refuse_outside(const PointList& list, const std::string& name,
                                   const MapPoint& point) const;

  Acquisition acquisition_;
  rtm::Grid grid_;
  MapFrame frame_;
  std::vector<std::size_t> sources_;         ///< those that are shot
  std::vector<std::uint64_t> first_traces_;  ///< of each shot, in the file
  TraceCounts counts_;
};

}  // namespace lilliput::io
