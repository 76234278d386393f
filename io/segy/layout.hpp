// Works out the dialect of a SEG-Y or Seismic Unix file, and where its traces are.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "io/segy/samples.hpp"

namespace lilliput::io::segy {

struct Layout {
  std::filesystem::path path;
  bool seismic_unix = false;
  int revision = 0;
  ByteOrder order = ByteOrder::big;
  const SampleFormat* format = nullptr;
  bool in_feet = false;
  double microseconds = 0;  ///< between samples; 0 if the file does not say. Millimetres in depth.
  std::size_t samples = 0;
  std::uint64_t traces = 0;                  ///< at least one, all inside the file
  std::uint64_t first_trace = 0;             ///< its offset
  std::size_t header_bytes = 0;              ///< before each trace's samples
  std::string text;                          ///< the text header; empty in Seismic Unix
  std::optional<std::uint32_t> fingerprint;  ///< of the inputs, if Lilliput wrote the file

  [[nodiscard]] std::size_t trace_bytes() const { return header_bytes + samples * format->bytes; }
  /// In seconds. Throws InputError if the file gives none.
  [[nodiscard]] double interval() const;
  /// Such as "shots.sgy: trace 7, byte 73", for an error. `trace` counts from 0.
  [[nodiscard]] std::string place(std::uint64_t trace, int byte = 0) const;
};

/// Begins the text header of our SEG-Y files, and fills a free header field of our Seismic Unix.
inline constexpr std::string_view text_signature = "Lilliput";
inline constexpr std::uint64_t header_signature = 0x747570696c6c694c;

bool has_seismic_unix_name(const std::filesystem::path& path);
/// By its extension, in any case. Seismic Unix counts.
bool has_segy_name(const std::filesystem::path& path);

/// Reads the headers only. Throws InputError if they do not account for the file's size.
Layout read_layout(const std::filesystem::path& path);
/// Nothing, where that would throw.
std::optional<Layout> layout_if_any(const std::filesystem::path& path);

}  // namespace lilliput::io::segy
