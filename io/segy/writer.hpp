// Writes SEG-Y or Seismic Unix a trace at a time.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "io/files/open_file.hpp"
#include "io/files/staged_file.hpp"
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

  /// Whether the sample count and the interval fit the 16-bit fields of revision 1.
  [[nodiscard]] bool fits_short_fields() const;
};

/// Big-endian IEEE floats in revision 1, or in revision 2 where only that holds the description.
/// A name ending in .su gives little-endian Seismic Unix. The file appears at `commit`.
class Writer {
 public:
  Writer(const std::filesystem::path& path, const Description& description);

  /// Appends a trace, and returns its header to be filled in before the next call. The trace's
  /// number, code, sample count and interval are already set.
  NewHeader add_trace(const float* samples);
  void commit();

 private:
  void flush();

  StagedFile staged_;
  OpenFile file_;
  bool seismic_unix_;
  std::size_t samples_;
  std::uint16_t short_samples_;
  std::uint16_t short_interval_;
  std::uint64_t traces_ = 0;
  std::uint64_t bytes_written_ = 0;
  std::vector<std::byte> pending_;
};

}  // namespace lilliput::io::segy
