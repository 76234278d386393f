// Shot gathers that stay on disk until they are migrated.
#pragma once

#include <cstdint>
#include <filesystem>
#include <mutex>
#include <optional>
#include <vector>

#include "core/group.hpp"
#include "io/files/fingerprint.hpp"
#include "io/segy/reader.hpp"
#include "io/seismic/map_frame.hpp"
#include "io/seismic/selection.hpp"
#include "physics/rtm/mutes.hpp"
#include "physics/rtm/survey.hpp"

namespace lilliput::io {

struct Recording {
  std::vector<std::filesystem::path> files;
  segy::HeaderMap headers;
  Selection selection;
};

/// A shot is the traces that share a field record, a source position and a sample interval, in
/// whatever order and files they come. Only where they lie is kept in memory. Threads take turns to
/// read.
class RecordedSurvey : public rtm::GatherSource {
 public:
  /// Collective. The first rank reads every trace once, so that bad input is refused before the
  /// long work.
  RecordedSurvey(const Recording& recording, const rtm::Grid& grid, const MapFrame& frame,
                 std::optional<rtm::DirectMute> mute, const Group& ranks = {});

  [[nodiscard]] std::size_t shots() const override { return shots_.size(); }
  [[nodiscard]] rtm::ShotGeometry geometry(std::size_t shot) const override;
  [[nodiscard]] rtm::TimeAxis time(std::size_t shot) const override { return shots_[shot].time; }
  [[nodiscard]] rtm::Gather read(std::size_t shot) override;

  [[nodiscard]] const TraceCounts& counts() const { return counts_; }
  /// Of the geometry and samples of the traces that are used.
  [[nodiscard]] std::uint32_t fingerprint() const { return fingerprint_.value(); }

 private:
  class Indexer;

  /// Consecutive traces of one file.
  struct Run {
    std::uint64_t first;
    std::uint32_t count;
    std::uint32_t file;
  };

  struct Shot {
    rtm::Point source{};
    rtm::TimeAxis time;  ///< wide enough for traces of several delays and lengths
    std::size_t traces = 0;
    std::vector<Run> runs;
  };

  void index(const Selection& selection, const rtm::Grid& grid);
  void share_index(const Group& ranks);
  /// Keeps one file open at a time, as a survey may have more than a process may open.
  segy::Reader& reader_of(std::size_t file) const;

  segy::HeaderMap headers_;
  MapFrame frame_;
  std::optional<rtm::DirectMute> mute_;
  std::vector<segy::Layout> layouts_;
  std::vector<Shot> shots_;
  TraceCounts counts_;
  Fingerprint fingerprint_;
  mutable std::mutex reader_mutex_;
  mutable std::optional<segy::Reader> reader_;
  mutable std::size_t open_file_ = 0;
};

}  // namespace lilliput::io
