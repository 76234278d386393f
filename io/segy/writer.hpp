// Writes SEG-Y or Seismic Unix a trace at a time.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "io/files/open_file.hpp"
#include "io/segy/header.hpp"
#include "io/segy/reader.hpp"

namespace lilliput::io::segy {

/// Positions are written in centimetres, in 32 bits.
inline constexpr int position_scalar = -100;
inline constexpr double farthest_position = 21474836;  // metres

std::int64_t centimetres(double metres);

/// Sets the standard fields that Trace::geometry reads, but for the delay, and the offset.
void set_geometry(const NewHeader& header, const TraceGeometry& geometry);

/// The codes of byte 3229.
enum class Sorting : std::uint8_t { as_recorded = 1, cdp = 2, stacked = 4 };

struct Description {
  std::size_t samples = 0;
  double microseconds = 0;  ///< between samples; millimetres in depth
  Sorting sorting = Sorting::as_recorded;
  std::size_t ensemble_traces = 0;
  std::vector<std::string> cards;  ///< of the text header, after the one that names the program
  bool seismic_unix = false;
  std::uint32_t fingerprint = 0;  ///< of the inputs that made the file

  /// Whether the sample count and the interval fit the 16-bit fields of revision 1.
  [[nodiscard]] bool fits_short_fields() const;
  /// The offset of a trace, counted from 0.
  [[nodiscard]] std::uint64_t bytes_before(std::uint64_t trace) const;
};

/// Big-endian IEEE floats in revision 1, or in revision 2 where only that holds the description.
/// Seismic Unix is little-endian. Several writers may fill separate traces of one file.
class Writer {
 public:
  Writer(OpenFile file, Description description);

  void write_file_header() const;
  /// Where the next trace goes; at first, to trace 0.
  void seek(std::uint64_t trace);

  /// Adds a trace, and returns its header to be filled in before the next call. The trace's
  /// number, code, sample count and interval are already set.
  NewHeader add_trace(const float* samples);
  /// Traces are lost unless this follows the last of them.
  void flush();

 private:
  OpenFile file_;
  Description description_;
  std::uint64_t next_trace_ = 0;
  std::vector<std::byte> pending_;
};

}  // namespace lilliput::io::segy
