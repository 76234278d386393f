// The user's choices. Each field has the name of its key in the job file.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace lilliput::rtm {

struct SolverOptions {
  int order = 8;             ///< in space: even, from 4 to 16
  std::optional<double> dt;  ///< seconds; by default the longest that is stable and accurate
  bool free_surface = false;
  /// Metres of model kept on each side of a shot's source and receivers. By default, all that can
  /// reach a receiver within the record.
  std::optional<double> aperture;
  /// Bytes of the device's memory that the job may take. By default, most of what is free.
  std::optional<std::size_t> memory;
  /// The most shots that a rank runs side by side. By default, several only if they are small.
  std::optional<int> shots_at_once;
};

enum class SnapshotMode : std::uint8_t { automatic, memory, disk, recompute };

struct ImageOptions {
  SnapshotMode snapshots = SnapshotMode::automatic;
  double tolerance = 1e-3;         ///< relative L2 error that compression may add; 0 is lossless
  std::optional<double> interval;  ///< seconds between correlations; by default from the band
  std::optional<double> max_frequency;  ///< Hz; low-passes both the wavelet and the gathers
  bool laplacian = true;                ///< filter out low-wavenumber backscatter
  bool illumination = false;            ///< divide by the energy of the source wavefields
  /// Rising edges, in metres, of the classes of horizontal offset that each get an image of their
  /// own: n + 1 edges give n classes. Empty for none.
  std::vector<double> offsets;
};

}  // namespace lilliput::rtm
