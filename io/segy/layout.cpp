#include "io/segy/layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <vector>

#include "core/error.hpp"
#include "io/files/names.hpp"
#include "io/files/open_file.hpp"
#include "io/segy/header.hpp"
#include "io/segy/text.hpp"

namespace lilliput::io::segy {
namespace {

constexpr std::array both_orders{ByteOrder::little, ByteOrder::big};

std::vector<std::byte> read_block(const OpenFile& file, std::uint64_t offset, std::size_t size) {
  std::vector<std::byte> block(size);
  file.read(offset, block.data(), size);
  return block;
}

[[noreturn]] void refuse_as_short(const Layout& layout, const std::string& detail) {
  throw InputError{layout.path.string(), "the file is truncated: " + detail,
                   "copy it again, whole; Seismic Unix files need the extension .su"};
}

void require_bytes(const Layout& layout, std::uint64_t size, std::uint64_t offset,
                   std::uint64_t needed) {
  if (offset <= size && needed <= size - offset) return;
  refuse_as_short(layout, fmt::format("its {} bytes end before the first trace", size));
}

/// Sets the number of traces if they fill `bytes` exactly.
bool traces_fill(Layout& layout, std::uint64_t bytes) {
  layout.traces = bytes / layout.trace_bytes();
  return layout.samples > 0 && layout.traces > 0 && bytes % layout.trace_bytes() == 0;
}

/// The format code is a small number, so only the file's own byte order makes sense of it.
void find_order_and_format(const std::byte* bytes, Layout& layout) {
  for (const ByteOrder order : both_orders) {
    layout.order = order;
    layout.format = sample_format(Header(bytes, order).get(file_field::format));
    if (layout.format != nullptr) return;
  }
  throw InputError{
      fmt::format("{}: byte {}", layout.path.string(), file_field::format.byte),
      fmt::format("the sample format {} is unknown: this is not SEG-Y, or an obsolete kind",
                  Header(bytes, ByteOrder::big).get(file_field::format)),
      "save it as SEG-Y with IEEE or IBM samples; Seismic Unix files need the extension .su"};
}

int revision_of(const Header& header) {
  // Some little-endian writers swap the two bytes as if they were one number.
  const int major = header.get(file_field::major_revision);
  const int revision = major != 0 ? major : header.get(file_field::minor_revision);
  return revision <= 2 ? revision : 0;
}

/// For a count of -1: the extended text headers go on until one says that it is the last.
std::uint64_t end_of_texts(const OpenFile& file, const Layout& layout) {
  for (std::uint64_t offset = file_header_bytes;; offset += text_header_bytes) {
    require_bytes(layout, file.size(), offset, text_header_bytes);
    std::string text = lower_case(decode_text(read_block(file, offset, text_header_bytes).data()));
    text.erase(std::remove(text.begin(), text.end(), ' '), text.end());
    if (text.find("endtext))") != std::string::npos) return offset + text_header_bytes;
  }
}

/// The offsets at which the first trace may be, likeliest first.
std::vector<std::uint64_t> possible_starts(const OpenFile& file, const Header& header,
                                           const Layout& layout) {
  if (layout.revision == 2 && header.get(file_field::first_trace) >= file_header_bytes) {
    return {header.get(file_field::first_trace)};
  }
  const int texts = header.get(file_field::extended_texts);
  if (texts == -1 && layout.revision > 0) return {end_of_texts(file, layout)};
  const std::uint64_t start = file_header_bytes + text_header_bytes * std::max(texts, 0);
  if (layout.revision > 0 || texts <= 0) return {start};
  // Revision 0 left the field free, so it may hold a count or anything else.
  if (start >= file.size()) return {file_header_bytes};
  return {start, file_header_bytes};
}

/// The bytes that hold traces, from the first one on.
std::uint64_t bytes_of_traces(std::uint64_t size, const Header& header, const Layout& layout) {
  const std::uint64_t rest = size - layout.first_trace;
  if (layout.revision < 2) return rest;
  const std::uint64_t traces = header.get(file_field::traces);
  const std::int64_t trailers = header.get(file_field::trailers);
  if (traces > rest / layout.trace_bytes()) {
    refuse_as_short(layout, fmt::format("it should hold {} traces, but ends after {}", traces,
                                        rest / layout.trace_bytes()));
  }
  if (trailers < 0 && traces > 0) return traces * layout.trace_bytes();
  return rest -
         std::min<std::uint64_t>(rest, std::max<std::int64_t>(trailers, 0) * text_header_bytes);
}

/// Tries the file header's sample count, then the first trace's; real files get either wrong.
bool find_traces(const OpenFile& file, const Header& header, Layout& layout) {
  require_bytes(layout, file.size(), layout.first_trace, layout.header_bytes);
  const auto first = read_block(file, layout.first_trace, trace_header_bytes);
  const Header trace(first.data(), layout.order);
  layout.microseconds = header.get(file_field::interval);
  if (layout.microseconds == 0) layout.microseconds = trace.get(trace_field::interval);
  std::size_t in_file = header.get(file_field::samples);
  if (layout.revision == 2) {
    const double interval = header.get(file_field::long_interval);
    if (std::isnormal(interval) && interval > 0) layout.microseconds = interval;
    if (header.get(file_field::long_samples) > 0) in_file = header.get(file_field::long_samples);
  }
  const std::size_t in_trace = trace.get(trace_field::samples);
  for (const std::size_t samples : {in_file, in_trace}) {
    layout.samples = samples;
    if (!traces_fill(layout, bytes_of_traces(file.size(), header, layout))) continue;
    if (samples == in_file || layout.traces == 1) return true;
    const auto next =
        read_block(file, layout.first_trace + layout.trace_bytes(), trace_header_bytes);
    if (Header(next.data(), layout.order).get(trace_field::samples) == samples) return true;
  }
  layout.samples = in_file > 0 ? in_file : in_trace;
  return false;
}

void read_segy_layout(const OpenFile& file, Layout& layout) {
  require_bytes(layout, file.size(), 0, file_header_bytes);
  const auto bytes = read_block(file, 0, file_header_bytes);
  find_order_and_format(bytes.data(), layout);
  const Header header(bytes.data(), layout.order);
  layout.text = decode_text(bytes.data());
  if (const std::string start = fmt::format("C 1 {} ", text_signature);
      layout.text.rfind(start, 0) == 0) {
    layout.fingerprint = std::strtoul(&layout.text[start.size()], nullptr, 16);
  }
  layout.revision = revision_of(header);
  layout.in_feet = header.get(file_field::length_unit) == 2;
  if (layout.revision == 2) {
    layout.header_bytes += trace_header_bytes * header.get(file_field::extra_trace_headers);
  }
  for (const std::uint64_t start : possible_starts(file, header, layout)) {
    layout.first_trace = start;
    if (find_traces(file, header, layout)) return;
  }
  if (layout.samples == 0) {
    throw InputError{fmt::format("{}: byte {}", layout.path.string(), file_field::samples.byte),
                     "neither the file header nor the first trace gives the number of samples",
                     "write it into the file header"};
  }
  const std::uint64_t rest = file.size() - layout.first_trace;
  throw InputError{
      layout.place(rest / layout.trace_bytes()),
      fmt::format("the file is truncated, or its traces differ in length: it ends {} bytes into a "
                  "trace of {} bytes ({} samples)",
                  rest % layout.trace_bytes(), layout.trace_bytes(), layout.samples),
      "copy it again, whole, or pad its traces to one length"};
}

/// How well the layout explains the file: whether the last trace repeats the sample count, and how
/// many of its samples have a size that data could have. Negative if the traces do not fit.
double plausibility(const OpenFile& file, Layout& layout) {
  if (!traces_fill(layout, file.size())) return -1;
  const auto last = read_block(file, file.size() - layout.trace_bytes(), layout.trace_bytes());
  if (Header(last.data(), layout.order).get(trace_field::samples) != layout.samples) return -1;
  const auto middle =
      read_block(file, layout.traces / 2 * layout.trace_bytes(), layout.trace_bytes());
  std::vector<float> values(layout.samples);
  layout.format->decode(&middle[trace_header_bytes], values.size(), layout.order, values.data());
  const auto ordinary = std::count_if(values.begin(), values.end(), is_ordinary);
  return static_cast<double>(ordinary) / static_cast<double>(values.size());
}

/// Seismic Unix is bare traces of IEEE floats, in the byte order of the machine that wrote them.
void read_seismic_unix_layout(const OpenFile& file, Layout& layout) {
  require_bytes(layout, file.size(), 0, trace_header_bytes);
  const auto first = read_block(file, 0, trace_header_bytes);
  layout.format = sample_format(ieee_float_code);
  double best = -1;
  for (const ByteOrder order : both_orders) {
    const Header header(first.data(), order);
    Layout candidate = layout;
    candidate.order = order;
    candidate.samples = header.get(trace_field::samples);
    candidate.microseconds = header.get(trace_field::interval);
    candidate.fingerprint.reset();
    if (header.get(trace_field::signature) == header_signature) {
      candidate.fingerprint = header.get(trace_field::fingerprint);
    }
    const double score = plausibility(file, candidate);
    if (score > best) layout = candidate;
    best = std::max(best, score);
  }
  if (best < 0) {
    throw InputError{
        layout.path.string(),
        fmt::format("the file is truncated, or not Seismic Unix: in neither byte order "
                    "do traces of the length at byte 115 fill its {} bytes",
                    file.size()),
        "copy it again, whole; SEG-Y files need another extension, such as .sgy"};
  }
}

}  // namespace

double Layout::interval() const {
  if (microseconds > 0) return microseconds / 1e6;
  throw InputError{place(0, trace_field::interval.byte), "the file gives no sample interval",
                   seismic_unix ? "set it in microseconds, as with `sushw key=dt a=2000`"
                                : "write it, in microseconds, at byte 3217 of the file header"};
}

std::string Layout::place(std::uint64_t trace, int byte) const {
  const std::string where = fmt::format("{}: trace {}", path.string(), trace + 1);
  return byte == 0 ? where : fmt::format("{}, byte {}", where, byte);
}

bool has_seismic_unix_name(const std::filesystem::path& path) {
  return has_extension(path, {".su"});
}

bool has_segy_name(const std::filesystem::path& path) {
  return has_extension(path, {".sgy", ".segy", ".seg", ".y", ".su"});
}

Layout read_layout(const std::filesystem::path& path) {
  const OpenFile file = OpenFile::for_reading(path);
  Layout layout;
  layout.path = path;
  layout.seismic_unix = has_seismic_unix_name(path);
  layout.header_bytes = trace_header_bytes;
  if (layout.seismic_unix) {
    read_seismic_unix_layout(file, layout);
  } else {
    read_segy_layout(file, layout);
  }
  return layout;
}

std::optional<Layout> layout_if_any(const std::filesystem::path& path) {
  try {
    return read_layout(path);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

}  // namespace lilliput::io::segy
