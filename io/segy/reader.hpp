// Streams the traces of a SEG-Y or Seismic Unix file.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <vector>

#include "io/files/open_file.hpp"
#include "io/segy/header.hpp"
#include "io/segy/layout.hpp"

namespace lilliput::io::segy {

/// Map x, map y and depth below the datum, in metres.
using MapPoint = std::array<double, 3>;

struct TraceGeometry {
  std::int32_t record = 0;
  MapPoint source{};
  MapPoint receiver{};
  double delay = 0;  ///< seconds from the shot to the first sample
};

/// One trace as the file holds it. It is valid only during the call that receives it.
class Trace {
 public:
  Trace(const Layout& layout, std::uint64_t index, const std::byte* bytes)
      : layout_(&layout), index_(index), bytes_(bytes) {}

  [[nodiscard]] std::uint64_t index() const { return index_; }
  [[nodiscard]] Header header() const { return {bytes_, layout_->order}; }
  /// False for dead and dummy traces, and for auxiliary channels such as time breaks and sweeps.
  [[nodiscard]] bool is_live(const HeaderMap& map) const;
  /// Whether its coordinates are longitudes and latitudes.
  [[nodiscard]] bool has_angles() const;
  /// With scalars and units applied. Throws InputError if the coordinates are angles.
  [[nodiscard]] TraceGeometry geometry(const HeaderMap& map) const;
  /// The first sample's time in seconds or, in a depth volume, its depth in kilometres.
  [[nodiscard]] double delay(const HeaderMap& map) const;
  void decode(float* samples) const;
  /// The same, but throws InputError on a sample that is not finite.
  void decode_finite(float* samples) const;

 private:
  const Layout* layout_;
  std::uint64_t index_;
  const std::byte* bytes_;
};

class Reader {
 public:
  using Visit = std::function<void(const Trace&)>;

  explicit Reader(Layout layout);

  [[nodiscard]] const Layout& layout() const { return layout_; }
  /// Reads `count` traces from `first` on, a megabyte at a time.
  void for_each(std::uint64_t first, std::uint64_t count, const Visit& visit);
  void for_each(const Visit& visit) { for_each(0, layout_.traces, visit); }
  /// The same for a visitor that decodes no samples; long traces' samples are then not read.
  void for_each_header(std::uint64_t first, std::uint64_t count, const Visit& visit);

 private:
  void check_length(const Trace& trace) const;

  Layout layout_;
  OpenFile file_;
  std::vector<std::byte> buffer_;
  std::uint16_t first_trace_samples_ = 0;
};

}  // namespace lilliput::io::segy
